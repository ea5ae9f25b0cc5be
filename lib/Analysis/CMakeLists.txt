add_dfops_library(DfOpsAnalysis
  Origins.cpp
  Ownership.cpp
  Placement.cpp
  Resources.cpp
  LINK DfOpsDialect)
