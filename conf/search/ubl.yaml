# @package _global_
# UBL under its default learner, the likelihood.
defaults: [custom, _self_]

hydra:
  sweeper:
    params:
      learner.epochs: range(3, 10)
      learner.learning_rate: tag(log, interval(0.05, 2.0))
      model.prior.association: interval(0.0, 1.0)
      model.induction.extra_word_cost: interval(0.5, 3.0)
      model.induction.extra_constant_cost: interval(0.0, 3.0)
      model.alignment.l0_prior: choice(false, true)
