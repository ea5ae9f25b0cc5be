cmake_minimum_required(VERSION 3.25)
project(DfOps VERSION 0.1.0 LANGUAGES C CXX)

option(DFOPS_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(DFOPS_BUILD_PYTHON "Build the Python package, if nanobind is found" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-Wall -Wextra)
# The cache of compiled code is keyed on it.
add_link_options(LINKER:--build-id)

include(GNUInstallDirs)
# Relative, so that an installed copy can be moved.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR
  BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR} OUTPUT_VARIABLE libraries_from_tools)
# What is installed is also built with this path. CMake would otherwise keep room for it with
# empty entries, which make the loader search the current folder.
set(CMAKE_INSTALL_RPATH $ORIGIN $ORIGIN/${libraries_from_tools} $ORIGIN/../lib)
list(REMOVE_DUPLICATES CMAKE_INSTALL_RPATH)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

find_package(Protobuf REQUIRED)
find_package(Threads REQUIRED)
find_path(DFOPS_DLPACK_INCLUDE_DIR dlpack/dlpack.h REQUIRED)
# Not the first python3 on the path, which may lack the system's packages.
find_program(DFOPS_PYTHON python3 HINTS /usr/bin)
find_library(DFOPS_FARMHASH_LIBRARY libfarmhash.a REQUIRED)
find_path(DFOPS_HIGHWAYHASH_INCLUDE_DIR highwayhash/sip_hash.h REQUIRED)
find_package(MLIR REQUIRED CONFIG)
if(NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "DfOps needs MLIR 22, but found ${LLVM_PACKAGE_VERSION}")
endif()

list(APPEND CMAKE_MODULE_PATH
  ${PROJECT_SOURCE_DIR}/cmake ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})
include(AddDfOps)

add_subdirectory(include/DfOps)
add_subdirectory(lib)
add_subdirectory(tools)
if(DFOPS_BUILD_PYTHON)
  add_subdirectory(python)
endif()
include(InstallDfOps)
if(DFOPS_BUILD_TESTS)
  add_subdirectory(unittests)
  add_subdirectory(test)
endif()
