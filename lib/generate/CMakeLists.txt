target_sources(emst_objects PRIVATE generate.c)
