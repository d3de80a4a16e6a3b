# @package _global_
# The best setting of all: geo880_crf with one more voter, which reads a frozen multilingual encoder.
defaults:
  - geo880_crf
  - _self_

ensemble:
  others:
    - learner=likelihood model.unseen_rules=true
    - >-
      learner=likelihood model.unseen_rules=true
      model.encoder.name=sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
