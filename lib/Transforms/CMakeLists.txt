add_dfops_library(DfOpsTransforms
  Check.cpp
  CheckColocation.cpp
  CheckHandles.cpp
  CheckLockOrder.cpp
  CheckLocks.cpp
  CheckLostUpdates.cpp
  CheckSingleConsumer.cpp
  CheckSupply.cpp
  CheckWaits.cpp
  Draw.cpp
  LinearDiagnostics.cpp
  LinearPaths.cpp
  PrintAnalyses.cpp
  ReturnedLoans.cpp
  LINK DfOpsAnalysis)
