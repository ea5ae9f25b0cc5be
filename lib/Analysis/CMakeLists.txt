add_dfops_library(DfOpsAnalysis
  Facts/Origins.cpp
  Facts/Ownership.cpp
  Facts/Placement.cpp
  Facts/Resources.cpp
  Interpreter/Calls.cpp
  Interpreter/Flow.cpp
  Interpreter/Ops.cpp
  Interpreter/Run.cpp
  Interpreter/State.cpp
  Queries/Events.cpp
  Queries/LockOrder.cpp
  Symbolic/Concurrency.cpp
  Symbolic/Conditions.cpp
  Symbolic/Locks.cpp
  Symbolic/Terms.cpp
  LINK DfOpsDialect)
