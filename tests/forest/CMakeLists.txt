emst_add_test(forest SOURCES test_forest.c)
