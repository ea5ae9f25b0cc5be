add_dfops_library(DfOpsExecutionEngine
  CodeGen.cpp
  Header.cpp
  HostCode.cpp
  Jit.cpp
  Object.cpp
  Parts.cpp
  LINK DfOpsConversion DfOpsRuntime)
