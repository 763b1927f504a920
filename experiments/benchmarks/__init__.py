"""The suites of experiments/compare."""
