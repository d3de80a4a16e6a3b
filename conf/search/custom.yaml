# @package _global_
# An Optuna search over the sweeps on the command line. The other files here add a ready space.
defaults:
  - override /hydra/sweeper: optuna

tuning: true
# Confidence plays no part in the score, and calibrating it trains a second model.
calibration_share: 0

hydra:
  mode: MULTIRUN
  sweep:
    # Named by its settings, so that an interrupted trial finds its checkpoints again.
    subdir: trial-${semparse.digest:${hydra.job.override_dirname}}
  sweeper:
    storage: sqlite:///${hydra.sweep.dir}/study.db
    n_trials: 40
    n_jobs: 1
    max_failure_rate: 1.0
    sampler:
      seed: 0
