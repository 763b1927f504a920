emst_add_test(api SOURCES test_api.c)
emst_add_test(building_blocks SOURCES test_building_blocks.c)

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  emst_add_test(resources SOURCES test_resources.c)
  foreach(function malloc calloc aligned_alloc free pthread_create)
    target_link_options(test_resources PRIVATE LINKER:--wrap=${function})
  endforeach()
endif()
