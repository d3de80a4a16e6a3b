# wandb sweep experiments/wandb_fubl.yaml, then the `wandb agent` command that it prints, once for each core.
project: semparse
method: bayes
run_cap: 40
metric: {name: objective, goal: maximize}
command:
  - ${env}
  - ${interpreter}
  - -m
  - semparse.run
  - data=geo880
  - data.form=lambda
  - model=fubl
  - data.split=tune
  - data.folds=[0,1,2]
  - tuning=true
  - calibration_share=0
  - tracker=wandb
  - tracker.mode=online
  - ${args_no_hyphens}
parameters:
  learner.epochs: {min: 3, max: 10}
  learner.learning_rate: {distribution: log_uniform_values, min: 0.05, max: 2.0}
  model.prior.association: {min: 0.0, max: 1.0}
  model.induction.slash_cost: {min: 0.0, max: 4.0}
