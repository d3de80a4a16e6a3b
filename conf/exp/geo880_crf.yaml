# @package _global_
# The best setting with nothing pretrained: MIRA and likelihood models vote, and words must be explained.
defaults:
  - geo880_lvp
  - _self_

model:
  unseen_rules: true
ensemble:
  seeds: 3
  others:
    - learner=likelihood model.unseen_rules=true
  explained_words: 1.0
