# A project of its own: CGAL's triangulations are under the GPL, and nothing of emst links to them.
cmake_minimum_required(VERSION 3.22)
project(emst_delaunay LANGUAGES CXX)

find_package(CGAL QUIET)
if(CGAL_FOUND)
  add_executable(delaunay-kruskal delaunay_kruskal.cpp)
  target_compile_features(delaunay-kruskal PRIVATE cxx_std_17)
  target_compile_options(delaunay-kruskal PRIVATE -Wall -Wextra)
  target_link_libraries(delaunay-kruskal PRIVATE CGAL::CGAL)
endif()
