find_package(Protobuf REQUIRED)

add_library(DfOpsGraphProto STATIC GraphDef.proto)
protobuf_generate(TARGET DfOpsGraphProto)
target_include_directories(DfOpsGraphProto SYSTEM PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
target_link_libraries(DfOpsGraphProto PUBLIC protobuf::libprotobuf)
target_compile_options(DfOpsGraphProto PRIVATE -w)
export_dfops_target(DfOpsGraphProto Compiler)

add_dfops_library(DfOpsImport
  Blocking.cpp
  Broadcast.cpp
  Graph.cpp
  Importer.cpp
  NodeBuilder.cpp
  Ops/Control.cpp
  Ops/Elementwise.cpp
  Ops/Reductions.cpp
  Ops/Shapes.cpp
  Ops/Slices.cpp
  Ops/Sync.cpp
  Ops/Variables.cpp
  Proto.cpp
  ResourceNames.cpp
  Schedule.cpp
  TaskEmitter.cpp
  Temporaries.cpp
  TensorBuilder.cpp
  LINK DfOpsDialect DfOpsGraphProto)
