"""Speed benchmarks: `python -m experiments.benchmark`. See docs/speed.md."""
