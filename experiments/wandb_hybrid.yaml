# wandb sweep experiments/wandb_hybrid.yaml, then the `wandb agent` command that it prints, once for each core.
project: semparse
method: bayes
run_cap: 40
metric: {name: objective, goal: maximize}
command:
  - ${env}
  - ${interpreter}
  - -m
  - semparse.run
  - +exp=geo880_lvp
  - data.split=tune
  - data.folds=[0,1,2]
  - tuning=true
  - calibration_share=0
  - tracker=wandb
  - tracker.mode=online
  - ${args_no_hyphens}
parameters:
  learner.k: {values: [1, 3, 5, 10]}
  learner.max_step: {distribution: log_uniform_values, min: 0.02, max: 3.0}
  learner.loss_scale: {distribution: log_uniform_values, min: 0.5, max: 20.0}
  model.alignment_weight: {min: 0.0, max: 8.0}
