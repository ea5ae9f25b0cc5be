cmake_minimum_required(VERSION 3.25)
project(Devices LANGUAGES C CXX)

set(DFOPS_URL "" CACHE STRING "The git repository of DfOps")
set(DFOPS_TAG main CACHE STRING "Its branch, tag or commit")
include(FetchContent)
FetchContent_Declare(DfOps GIT_REPOSITORY ${DFOPS_URL} GIT_TAG ${DFOPS_TAG})
FetchContent_MakeAvailable(DfOps)

add_executable(devices main.cpp)
target_link_libraries(devices PRIVATE DfOps::Dialect)
