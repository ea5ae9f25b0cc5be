cmake_minimum_required(VERSION 3.25)
project(Service LANGUAGES C)

find_package(DfOps REQUIRED)
find_package(Threads REQUIRED)

add_executable(service main.c)
target_link_libraries(service PRIVATE DfOps::CAPI Threads::Threads)
