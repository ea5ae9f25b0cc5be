cmake_minimum_required(VERSION 3.25)
project(Tickets LANGUAGES C)

find_package(DfOps REQUIRED COMPONENTS Runtime)

add_executable(tickets main.c tickets.o)
target_link_libraries(tickets PRIVATE DfOps::Runtime)
