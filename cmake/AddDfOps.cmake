include(TableGen)
include(AddLLVM)
include(AddMLIR)

find_program(DFOPS_CCACHE ccache)
if(DFOPS_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # Without these settings, nothing that uses a precompiled header is cached.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
    ${DFOPS_CCACHE})
endif()

# What all code that uses MLIR compiles and links with.
add_library(DfOpsMLIR INTERFACE)
target_include_directories(DfOpsMLIR INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_include_directories(DfOpsMLIR SYSTEM INTERFACE
  ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS} ${PROJECT_BINARY_DIR}/include)
target_compile_options(DfOpsMLIR INTERFACE
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
target_link_libraries(DfOpsMLIR INTERFACE MLIR LLVM)

# MLIR's headers take 15 s a file without this.
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/Precompiled.cpp CONTENT "")
add_library(DfOpsPrecompiled OBJECT ${PROJECT_BINARY_DIR}/Precompiled.cpp)
target_link_libraries(DfOpsPrecompiled PRIVATE DfOpsMLIR)
add_dependencies(DfOpsPrecompiled DfOpsIncGen)
target_precompile_headers(DfOpsPrecompiled PRIVATE
  ${CMAKE_CURRENT_LIST_DIR}/Precompiled.h)

# add_dfops_library(name source... [LINK library...])
function(add_dfops_library name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PUBLIC ${ARG_LINK} DfOpsMLIR)
  target_precompile_headers(${name} REUSE_FROM DfOpsPrecompiled)
  add_dependencies(${name} DfOpsIncGen)
endfunction()
