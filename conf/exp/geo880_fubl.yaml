# @package _global_
# FUBL (Kwiatkowski et al. 2011) on lambda forms. docs/ccg.md lists the overrides for each table.
defaults:
  - override /data: geo880
  - override /model: fubl
  - override /learner: likelihood

data:
  form: lambda
model:
  copying: false  # the corpus lists its names
