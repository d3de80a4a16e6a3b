# @package _global_
# The hybrid tree under learner=likelihood.
defaults: [custom, _self_]

hydra:
  sweeper:
    params:
      learner.epochs: range(6, 24)
      learner.learning_rate: tag(log, interval(0.01, 0.3))
      model.dropout: interval(0.0, 0.6)
      learner.averaged_share: interval(0.0, 1.0)
      model.alignment_weight: interval(0.0, 8.0)
