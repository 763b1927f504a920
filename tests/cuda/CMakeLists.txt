if(TARGET emst_hostcuda)
  foreach(name cuda_adaptive)
    emst_add_test(${name} SOURCES test_${name}.c LIBRARIES emst_hostcuda)
    set_tests_properties(${name} PROPERTIES
      ENVIRONMENT "OMP_NUM_THREADS=3;OMP_WAIT_POLICY=passive")
  endforeach()
endif()
