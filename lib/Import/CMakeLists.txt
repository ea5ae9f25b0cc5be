add_dfops_library(DfOpsImport Tmp.cpp LINK DfOpsDialect)
