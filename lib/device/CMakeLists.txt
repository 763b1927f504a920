target_sources(emst_objects PRIVATE device_tree.c)
