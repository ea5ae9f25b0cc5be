add_dfops_library(DfOpsDialect
  DfOps/Bytecode.cpp
  DfOps/ControlOps.cpp
  DfOps/Device.cpp
  DfOps/DfOpsDialect.cpp
  DfOps/DfOpsTypes.cpp
  DfOps/Families/Accumulators.cpp
  DfOps/Families/Cluster.cpp
  DfOps/Families/Lists.cpp
  DfOps/Families/Queues.cpp
  DfOps/Families/Random.cpp
  DfOps/Families/Slices.cpp
  DfOps/Families/Staging.cpp
  DfOps/Families/Strings.cpp
  DfOps/Families/Tables.cpp
  DfOps/ResourceOps.cpp
  DfOps/Select.cpp
  DfOps/Syntax.cpp
  DfOps/Utils.cpp
  DfOps/ValueOps.cpp)

add_dfops_library(DfOpsRtDialect
  Rt/Bufferization.cpp
  Rt/RtDialect.cpp
  LINK DfOpsDialect)
