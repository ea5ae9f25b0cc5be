add_library(DfOpsCAPI SHARED Compiler.cpp DelayFork.cpp)
use_dfops_precompiled_header(DfOpsCAPI)
target_link_libraries(DfOpsCAPI PUBLIC DfOpsRuntime PRIVATE DfOpsDriver)
# Exported, its copies of MLIR's templates could stand in for another MLIR's.
target_link_options(DfOpsCAPI PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
# Its users need MLIR's headers only for Dialect.h, and then have them.
export_dfops_target(DfOpsCAPI Compiler)
set_target_properties(DfOpsCAPI PROPERTIES SOVERSION 1)
