defaults:
  - schema
  - data: demo
  - model: hybrid
  - learner: mira
  # The learner's defaults for this model, from semparse/parser/registry.py.
  - optional tuned: ${model}_${learner}
  - _self_

hydra:
  job:
    chdir: false
  run:
    # Microseconds, so that runs started together never share a folder.
    dir: outputs/${now:%Y-%m-%d}/${now:%H-%M-%S-%f}
