# @package _global_
# UBL (Kwiatkowski et al. 2010) on lambda forms. docs/ccg.md lists the overrides for each table.
defaults:
  - override /data: geo880
  - override /model: ubl
  - override /learner: likelihood

data:
  form: lambda
model:
  copying: false  # the corpus lists its names
  # UBL cannot pair words with new templates, so it keeps more of the entries that nearly won.
  induction: {near_miss: 6}
