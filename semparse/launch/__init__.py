"""What the experiments need of Hydra: composed settings, and sweeps."""
