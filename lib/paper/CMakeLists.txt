target_sources(emst_objects PRIVATE cpu.c cpu_bfs.c layout.c passes.c rounds.c)
