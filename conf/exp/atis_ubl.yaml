# @package _global_
# UBL (Kwiatkowski et al. 2010) on lambda forms. docs/ccg.md lists the overrides for each table.
defaults:
  - override /data: atis
  - override /model: ubl
  - override /learner: likelihood

data:
  form: lambda
learner:
  epochs: 4
  learning_rate: 0.2
calibration_share: 0
