# @package _global_
# geo880_lvp, decoding with only the productions that EXT finds relevant.
defaults:
  - geo880_lvp
  - _self_

model:
  selection:
    enabled: true
