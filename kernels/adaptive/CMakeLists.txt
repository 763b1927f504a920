emst_add_cuda_sources(
  cores.cu neighbours.cu order.cu oriented.cu rounds.cu search.cu solve.cu tree.cu)
