emst_add_test(cluster SOURCES test_cluster.c)
