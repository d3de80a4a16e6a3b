# The model's own learner: config.yaml takes it from the tuned group.
