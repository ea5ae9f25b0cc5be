cmake_minimum_required(VERSION 3.25)
project(Hunt LANGUAGES C CXX)

find_package(DfOps REQUIRED)

add_executable(hunt main.cpp)
target_link_libraries(hunt PRIVATE DfOps::Driver)
