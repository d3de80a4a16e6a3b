"""What the entry points need: a quick start, and from Hydra composed settings and sweeps."""
