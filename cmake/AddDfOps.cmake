include(TableGen)
include(AddLLVM)
include(AddMLIR)

find_program(DFOPS_CCACHE ccache)
if(DFOPS_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without the first setting, nothing that uses a precompiled header is cached.
  # Without the last two, each miss preprocesses the file and hashes that header again.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
    CCACHE_DEPEND=1 CCACHE_INODECACHE=1
    ${DFOPS_CCACHE})
endif()

# Installs a target, which users then link as DfOps::NAME. `component` is
# Runtime for what needs no LLVM, and else Compiler.
function(export_dfops_target target component)
  string(REGEX REPLACE "^DfOps" "" name ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} BUILD_WITH_INSTALL_RPATH ON)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL EXECUTABLE)
    add_executable(DfOps::${name} ALIAS ${target})
  else()
    add_library(DfOps::${name} ALIAS ${target})
  endif()
  install(TARGETS ${target} EXPORT DfOps${component})
endfunction()

# What all code that uses MLIR compiles and links with.
add_library(DfOpsMLIR INTERFACE)
target_include_directories(DfOpsMLIR INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(DfOpsMLIR SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${LLVM_INCLUDE_DIRS};${MLIR_INCLUDE_DIRS};${PROJECT_BINARY_DIR}/include>")
target_compile_features(DfOpsMLIR INTERFACE cxx_std_20)
target_link_libraries(DfOpsMLIR INTERFACE MLIR LLVM)
export_dfops_target(DfOpsMLIR Compiler)

# MLIR's headers take 15 s a file without this.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(DfOpsPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(DfOpsPrecompiled PRIVATE DfOpsMLIR)
target_include_directories(DfOpsPrecompiled SYSTEM PRIVATE ${Protobuf_INCLUDE_DIRS})
add_dependencies(DfOpsPrecompiled DfOpsIncGen)
target_precompile_headers(DfOpsPrecompiled PRIVATE
  ${CMAKE_CURRENT_LIST_DIR}/Precompiled.h)

function(use_dfops_precompiled_header target)
  target_precompile_headers(${target} REUSE_FROM DfOpsPrecompiled)
  add_dependencies(${target} DfOpsIncGen)
endfunction()

# add_dfops_library(name [INTERNAL] source... [LINK library...])
function(add_dfops_library name)
  cmake_parse_arguments(ARG "INTERNAL" "" "LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PUBLIC ${ARG_LINK} DfOpsMLIR)
  use_dfops_precompiled_header(${name})
  if(NOT ARG_INTERNAL)
    export_dfops_target(${name} Compiler)
  endif()
endfunction()
