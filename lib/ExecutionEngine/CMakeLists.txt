add_dfops_library(DfOpsExecutionEngine
  Jit.cpp
  LINK DfOpsConversion DfOpsRuntime)
