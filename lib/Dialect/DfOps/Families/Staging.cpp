//===- Staging.cpp - Staging areas ----------------------------------------===//

#include "DfOps/Dialect/DfOps/Families/Staging.h"

#include "../Syntax.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

LogicalResult StagingType::verify(function_ref<InFlightDiagnostic()> emitError,
                                  ArrayRef<Type> componentTypes) {
  for (Type type : componentTypes)
    if (failed(TempType::verify(emitError, type)))
      return failure();
  if (componentTypes.empty())
    return emitError() << "expected at least one component";
  return success();
}

/// Appends the types of the components that the op is about.
static LogicalResult
selectComponents(std::optional<Location> loc, Value area,
                 std::optional<ArrayRef<int64_t>> components,
                 SmallVectorImpl<Type> &types) {
  auto type = dyn_cast<StagingType>(area.getType());
  if (!type)
    return emitOptionalError(loc, "expected a staging area, not ",
                             area.getType());
  ArrayRef<Type> all = type.getComponentTypes();
  if (!components) {
    llvm::append_range(types, all);
    return success();
  }
  if (components->empty() || components->front() < 0 ||
      components->back() >= std::ssize(all) ||
      std::ranges::adjacent_find(*components, std::greater_equal()) !=
          components->end())
    return emitOptionalError(loc, "'components' must list one or more of 0 to ",
                             all.size() - 1, ", in rising order");
  for (int64_t component : *components)
    types.push_back(all[component]);
  return success();
}

LogicalResult StageOp::verify() {
  SmallVector<Type> wanted;
  if (failed(selectComponents(getLoc(), getArea(), getComponents(), wanted)))
    return failure();
  if (getComponents() && !getKey())
    return emitOpError("needs a key to give only some components");
  if (!llvm::equal(getValues().getTypes(), wanted))
    return emitOpError() << "needs the values (" << wanted << "), not ("
                         << getValues().getTypes() << ")";
  return success();
}

LogicalResult UnstageOp::inferReturnTypes(MLIRContext *context,
                                          std::optional<Location> loc,
                                          Adaptor adaptor,
                                          SmallVectorImpl<Type> &types) {
  types.push_back(IntegerType::get(context, 64));
  return selectComponents(loc, adaptor.getArea(), adaptor.getComponents(),
                          types);
}

LogicalResult StagingPeekOp::inferReturnTypes(MLIRContext *context,
                                              std::optional<Location> loc,
                                              Adaptor adaptor,
                                              SmallVectorImpl<Type> &types) {
  types.push_back(IntegerType::get(context, 64));
  return selectComponents(loc, adaptor.getArea(), adaptor.getComponents(),
                          types);
}

LogicalResult StagingPeekOp::verify() {
  if (getKey() && getPosition())
    return emitOpError("has both a key and a position");
  return success();
}

#define GET_TYPEDEF_CLASSES
#include "DfOps/Dialect/DfOps/Families/StagingTypes.cpp.inc"

#define GET_OP_CLASSES
#include "DfOps/Dialect/DfOps/Families/Staging.cpp.inc"

void DfOpsDialect::registerStaging() {
  addTypesWithSyntax<
#define GET_TYPEDEF_LIST
#include "DfOps/Dialect/DfOps/Families/StagingTypes.cpp.inc"
      >({generatedTypeParser, generatedTypePrinter});
  addOperations<
#define GET_OP_LIST
#include "DfOps/Dialect/DfOps/Families/Staging.cpp.inc"
      >();
}
