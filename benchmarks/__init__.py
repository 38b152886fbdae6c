"""Timings of highlit and of its peers. Run `python -m benchmarks --help` in the project's folder."""
