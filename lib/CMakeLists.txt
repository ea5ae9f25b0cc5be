add_subdirectory(Runtime)
add_subdirectory(Dialect)
add_subdirectory(Analysis)
add_subdirectory(Transforms)
add_subdirectory(Conversion)
add_subdirectory(Import)
add_subdirectory(ExecutionEngine)
add_subdirectory(Driver)
add_subdirectory(CAPI)

add_dfops_library(DfOpsInitAll
  InitAll.cpp
  LINK DfOpsConversion)
