# The table of slices and the BFS's own queue are indexed by data.
emst_add_cuda_sources(MAY_USE_STACK bfs.cu solve.cu)
