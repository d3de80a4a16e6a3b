# @package _global_
# The hybrid tree under MIRA.
defaults: [custom, _self_]

hydra:
  sweeper:
    params:
      learner.epochs: range(4, 16)
      learner.k: choice(1, 3, 5, 10)
      learner.max_step: tag(log, interval(0.02, 3.0))
      learner.loss_scale: tag(log, interval(0.5, 20.0))
      model.alignment_weight: interval(0.0, 8.0)
      model.wordless_rounds: choice(1, 2)
