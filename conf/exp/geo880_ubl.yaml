# @package _global_
# UBL (Kwiatkowski et al. 2010) on lambda forms. docs/ccg.md lists the overrides for each table.
defaults:
  - override /data: geo880
  - override /model: ubl
  - override /learner: likelihood

data:
  form: lambda
