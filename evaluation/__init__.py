"""Benchmarks and baselines. The app never imports this package."""
