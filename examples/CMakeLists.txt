# A project of its own, built against an installed emst:
#   cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build/examples
cmake_minimum_required(VERSION 3.22)
project(emst_examples LANGUAGES C CXX)

find_package(emst 1.0 REQUIRED)

add_executable(tree tree.c)
target_link_libraries(tree PRIVATE emst::emst)

add_executable(hdbscan hdbscan.cpp)
target_link_libraries(hdbscan PRIVATE emst::emst)

if(TARGET emst::emst_io)
  add_executable(read_file read_file.c)
  target_link_libraries(read_file PRIVATE emst::emst_io emst::emst)
endif()
