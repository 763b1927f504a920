target_sources(emst_objects PRIVATE forest.c)
