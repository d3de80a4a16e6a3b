# @package _global_
# The latent perceptron of Zhou et al. 2013, with the features and start that tuned best.
defaults:
  - override /data: geo880
  - override /model: hybrid
  - override /learner: mira
