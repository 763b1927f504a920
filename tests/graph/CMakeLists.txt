emst_add_test(graph SOURCES test_graph.c)
