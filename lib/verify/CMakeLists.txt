target_sources(emst_objects PRIVATE verify.c)
