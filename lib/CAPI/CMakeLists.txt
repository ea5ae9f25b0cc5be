add_library(DfOpsCAPI SHARED Compiler.cpp DelayFork.cpp)
use_dfops_precompiled_header(DfOpsCAPI)
target_link_libraries(DfOpsCAPI PUBLIC DfOpsRuntime PRIVATE DfOpsDriver)
# Its users need MLIR's headers only for Dialect.h, and then have them.
export_dfops_target(DfOpsCAPI Compiler)
set_target_properties(DfOpsCAPI PROPERTIES SOVERSION 1)
