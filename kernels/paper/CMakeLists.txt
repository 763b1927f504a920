emst_add_cuda_sources(bfs.cu solve.cu)

# Left to guess, ptxas spills a few registers of the 3D searches to fit one more block.
set_property(SOURCE solve.cu TARGET_DIRECTORY emst_backend APPEND
  PROPERTY COMPILE_OPTIONS $<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=--minnctapersm=1>)
