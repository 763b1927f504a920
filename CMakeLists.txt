cmake_minimum_required(VERSION 3.22)

file(STRINGS include/emst/emst.h version_lines REGEX "^#define EMST_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts "." version)
project(emst VERSION ${version} LANGUAGES C
  DESCRIPTION "Exact Euclidean minimum spanning trees on CPUs and CUDA GPUs")

set(EMST_CUDA AUTO CACHE STRING "Build the CUDA back end: AUTO (if nvcc is found), ON or OFF")
option(EMST_BUILD_PROGRAM "Build the emst program and the file library" ${PROJECT_IS_TOP_LEVEL})
option(EMST_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(EMST_BUILD_TESTS "Build the tests" OFF)
option(EMST_TEST_CUDA_ON_HOST "Also test the CUDA source on Thrust's host system" OFF)
option(EMST_WERROR "Treat warnings as errors" OFF)
set(EMST_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(cmake/compile_options.cmake)
include(cmake/cuda.cmake)
add_subdirectory(kernels)
add_subdirectory(lib)

include(cmake/exports.cmake)
if(EMST_INSTALL)
  include(cmake/install.cmake)
endif()
if(SKBUILD_PROJECT_NAME STREQUAL "emst")
  add_subdirectory(python)
endif()

if(EMST_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
