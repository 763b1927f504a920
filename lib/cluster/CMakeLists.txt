target_sources(emst_objects PRIVATE condense.c cut.c hdbscan.c linkage.c merges.c)
