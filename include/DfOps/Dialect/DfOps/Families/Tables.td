//===- Tables.td - The ops on lookup tables -------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_TABLES_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_TABLES_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"
include "DfOps/Dialect/DfOps/Families/TablesTypes.td"

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_TABLES_TD
