add_library(emst_test_support STATIC hard_cases.c point_sets.c reference.c solver_suite.c)
emst_configure_target(emst_test_support)
target_include_directories(emst_test_support PUBLIC ${emst_SOURCE_DIR}/tests)
target_link_libraries(emst_test_support PUBLIC PkgConfig::cmocka Threads::Threads)
