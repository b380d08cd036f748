"""The parts of `python -m benchmarks`. Each measures one thing beside its yardstick."""
