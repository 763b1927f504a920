target_sources(emst_objects PRIVATE cpu.c cpu_bfs.c grid.c layout.c passes.c rounds.c)
