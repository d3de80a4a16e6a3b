# @package _global_
# UBL's space, and what templates cost.
defaults: [ubl, _self_]

hydra:
  sweeper:
    params:
      model.induction.slash_cost: interval(0.0, 4.0)
      model.induction.partial_template_cost: interval(0.0, 4.0)
