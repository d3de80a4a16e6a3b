# @package _global_
# As close to Zhou et al. 2013 as the paper allows: Table 2, a zero start, an update per example.
defaults:
  - geo880_lvp
  - _self_

model:
  features:
    - word:production+predicate
    - is_name:production
    - previous+word:production+predicate
    - child:production
    - word+child:any+production
    - child+word:any+production
    - pattern:production
  damping: 0
  dropout: 0
  hide_names: false
  alignment_weight: 0
learner:
  batch_size: 1
  loss_scale: 1
  max_step: .inf
