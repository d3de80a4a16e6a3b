defaults:
  - schema
  - data: demo
  - model: hybrid
  - learner: default
  - tracker: none
  # This model's learner, or its defaults for the one chosen, from semparse/parser/registry.py.
  - optional tuned: ${model}_${learner}
  - _self_
  - override hydra/job_logging: none

hydra:
  job:
    chdir: false
  # Hydra writes nothing into a run's folder, which may be the user's: run.json holds the config.
  output_subdir: null
  run:
    # Microseconds, so that runs started together never share a folder.
    dir: outputs/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}
  sweep:
    dir: multirun/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}
  callbacks:
    sweeps:
      _target_: semparse.launch.sweeps.SweepHooks
