emst_add_cuda_sources(edges.cu memory.cu resident.cu session.cu MAY_SPILL primitives.cu)
