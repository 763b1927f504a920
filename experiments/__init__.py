"""The experiments of the paper, and the benchmarks beside other programs."""
