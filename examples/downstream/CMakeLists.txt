cmake_minimum_required(VERSION 3.25)
project(Sem LANGUAGES C CXX)

find_package(MLIR REQUIRED CONFIG)
find_package(DfOps REQUIRED)

list(APPEND CMAKE_MODULE_PATH ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
include(AddMLIR)
include_directories(SYSTEM ${MLIR_INCLUDE_DIRS} ${DFOPS_INCLUDE_DIRS} ${PROJECT_BINARY_DIR})

add_mlir_dialect(Sem sem)
add_executable(sem-run Sem.cpp)
add_dependencies(sem-run MLIRSemIncGen)
target_link_libraries(sem-run PRIVATE DfOps::Driver)
# So that the JIT finds semAcquire.
set_target_properties(sem-run PROPERTIES ENABLE_EXPORTS ON)
