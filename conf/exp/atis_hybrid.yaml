# @package _global_
# ATIS in variable-free form, from its two-column files and with the default settings.
defaults:
  - override /data: atis
  - override /model: hybrid
  - override /learner: mira
  - _self_

data:
  form: funql
