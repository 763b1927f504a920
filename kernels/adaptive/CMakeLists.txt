emst_add_cuda_sources(solve.cu)
