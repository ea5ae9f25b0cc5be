add_dfops_library(DfOpsAnalysis
  Concurrency.cpp
  Conditions.cpp
  Events.cpp
  Interpreter.cpp
  InterpreterCalls.cpp
  InterpreterFlow.cpp
  InterpreterState.cpp
  LockOrder.cpp
  Locks.cpp
  Origins.cpp
  Ownership.cpp
  Placement.cpp
  Resources.cpp
  Terms.cpp
  LINK DfOpsDialect)
