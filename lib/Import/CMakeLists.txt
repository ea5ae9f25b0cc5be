add_library(DfOpsGraphProto STATIC Formats/GraphDef.proto Formats/SavedModel.proto)
protobuf_generate(TARGET DfOpsGraphProto)
target_include_directories(DfOpsGraphProto SYSTEM PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>
  $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/Formats>)
target_link_libraries(DfOpsGraphProto PUBLIC protobuf::libprotobuf)
target_compile_options(DfOpsGraphProto PRIVATE -w)
export_dfops_target(DfOpsGraphProto Compiler)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Formats/OpRegistry.jsonl)
file(READ Formats/OpRegistry.jsonl registry)
file(CONFIGURE OUTPUT Formats/OpRegistry.inc CONTENT "R\"json(@registry@)json\"\n" @ONLY)

add_dfops_library(DfOpsImport
  Builders/Kernels.cpp
  Builders/RankedBuilder.cpp
  Builders/RankedView.cpp
  Builders/Reducer.cpp
  Builders/ScalarBuilder.cpp
  Builders/ShapeBuilder.cpp
  Builders/TensorBuilder.cpp
  Emitter/Feeds.cpp
  Emitter/GraphDef.cpp
  Emitter/Importer.cpp
  Emitter/TaskEmitter.cpp
  Formats/Attributes.cpp
  Formats/OpRegistry.cpp
  Formats/Proto.cpp
  Formats/TensorValues.cpp
  Formats/Types.cpp
  Graph/Blocking.cpp
  Graph/BodyLoader.cpp
  Graph/Flow/Partition.cpp
  Graph/Flow/Places.cpp
  Graph/Flow/Raise.cpp
  Graph/Flow/Roles.cpp
  Graph/Graph.cpp
  Graph/Instances.cpp
  Graph/Library.cpp
  Graph/Pruning.cpp
  Graph/ResourceNames.cpp
  Graph/Schedule.cpp
  Graph/Temporaries.cpp
  Model/CheckpointKeys.cpp
  Model/SavedModel.cpp
  Model/Signatures.cpp
  Ops/Accumulators.cpp
  Ops/Arrays/Bins.cpp
  Ops/Arrays/Bits.cpp
  Ops/Arrays/Diagonals.cpp
  Ops/Arrays/Families.cpp
  Ops/Arrays/Gather.cpp
  Ops/Arrays/Indexing.cpp
  Ops/Arrays/Joins.cpp
  Ops/Arrays/Order.cpp
  Ops/Arrays/Padding.cpp
  Ops/Arrays/Ragged.cpp
  Ops/Arrays/Segments.cpp
  Ops/Arrays/Sequences.cpp
  Ops/Arrays/Sorting.cpp
  Ops/Arrays/Sparse.cpp
  Ops/Arrays/SparseMaths.cpp
  Ops/Arrays/Splits.cpp
  Ops/Containers.cpp
  Ops/Control.cpp
  Ops/Elementwise.cpp
  Ops/Features/Crosses.cpp
  Ops/Features/Examples.cpp
  Ops/Features/Phrases.cpp
  Ops/Features/Text.cpp
  Ops/HandleChoice.cpp
  Ops/Lists/Arrays.cpp
  Ops/Lists/Items.cpp
  Ops/Lists/Lists.cpp
  Ops/Maths/Complex.cpp
  Ops/Maths/Einsum.cpp
  Ops/Maths/Fourier.cpp
  Ops/Maths/Functions.cpp
  Ops/Maths/Matrices.cpp
  Ops/Maths/Products.cpp
  Ops/Neural/Activations.cpp
  Ops/Neural/Blocks.cpp
  Ops/Neural/Boxes.cpp
  Ops/Neural/Colors.cpp
  Ops/Neural/Convolutions.cpp
  Ops/Neural/Losses.cpp
  Ops/Neural/Normalization.cpp
  Ops/Neural/Pooling.cpp
  Ops/Neural/Resize.cpp
  Ops/Neural/Warps.cpp
  Ops/Neural/Windows.cpp
  Ops/NodeBuilder.cpp
  Ops/OpTable.cpp
  Ops/Optimizers/Formulas.cpp
  Ops/Optimizers/Step.cpp
  Ops/Queues.cpp
  Ops/Raised.cpp
  Ops/Random.cpp
  Ops/Reductions.cpp
  Ops/Sampling.cpp
  Ops/ScatterNd.cpp
  Ops/Shapes.cpp
  Ops/Signature.cpp
  Ops/Slices.cpp
  Ops/Staging.cpp
  Ops/Strings.cpp
  Ops/Sync.cpp
  Ops/Tables.cpp
  Ops/Variables.cpp
  LINK DfOpsDialect DfOpsGraphProto)
