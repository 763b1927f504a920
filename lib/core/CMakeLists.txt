target_sources(emst_objects PRIVATE
  arena.c context.c dispatch.c edges.c gpu_query.c job.c machine.c names.c points.c
  quickselect.c sort.c team.c tree.c)
