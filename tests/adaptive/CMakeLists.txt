emst_add_test(adaptive SOURCES test_adaptive.c)
