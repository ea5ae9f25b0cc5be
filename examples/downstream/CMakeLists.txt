cmake_minimum_required(VERSION 3.25)
project(Ledger LANGUAGES C CXX)

find_package(MLIR REQUIRED CONFIG)
find_package(DfOps REQUIRED)

list(APPEND CMAKE_MODULE_PATH ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR})
include(TableGen)
include(AddLLVM)
include(AddMLIR)
include_directories(SYSTEM ${MLIR_INCLUDE_DIRS} ${DFOPS_INCLUDE_DIRS} ${PROJECT_BINARY_DIR})

set(LLVM_TARGET_DEFINITIONS Ledger.td)
mlir_tablegen(LedgerDialect.h.inc -gen-dialect-decls -dialect=ledger)
mlir_tablegen(LedgerDialect.cpp.inc -gen-dialect-defs -dialect=ledger)
mlir_tablegen(LedgerOps.h.inc -gen-op-decls)
mlir_tablegen(LedgerOps.cpp.inc -gen-op-defs)
add_public_tablegen_target(LedgerIncGen)

add_executable(ledger Ledger.cpp)
add_dependencies(ledger LedgerIncGen)
target_link_libraries(ledger PRIVATE DfOps::Driver)
