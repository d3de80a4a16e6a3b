# @package _global_
# UBL (Kwiatkowski et al. 2010) on lambda forms. docs/ccg.md lists the overrides for each table.
defaults:
  - override /data: atis
  - override /model: ubl
  - override /learner: likelihood

data:
  form: lambda
model:
  copying: false  # the corpus lists its names
  coordination: true
  type_raising: true
  # With this much data, the priors matter less and two visits settle the lexicon.
  prior: {template: 0.4, association: 0.1}
  induction: {visits: 2}
learner:
  learning_rate: 0.35
calibration_share: 0
