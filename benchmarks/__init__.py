"""Speed and memory of each feature, beside its peer: `python -m benchmarks [TOPIC...]`."""
