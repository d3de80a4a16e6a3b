# @package _global_
# FUBL (Kwiatkowski et al. 2011) on lambda forms. docs/ccg.md lists the overrides for each table.
defaults:
  - override /data: atis
  - override /model: fubl
  - override /learner: likelihood

data:
  form: lambda
learner:
  epochs: 4
  learning_rate: 0.2
calibration_share: 0
