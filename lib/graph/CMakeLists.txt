target_sources(emst_objects PRIVATE boruvka.c graph.c)
