emst_add_test(paper SOURCES test_paper.c)
