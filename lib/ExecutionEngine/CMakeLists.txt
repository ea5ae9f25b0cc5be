add_dfops_library(DfOpsExecutionEngine
  CodeGen.cpp
  Header.cpp
  Jit.cpp
  Object.cpp
  LINK DfOpsConversion DfOpsRuntime)
