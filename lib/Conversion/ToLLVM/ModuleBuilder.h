//===- ModuleBuilder.h - The globals and glue of a compiled module --------===//

#ifndef DFOPS_LIB_CONVERSION_TOLLVM_MODULEBUILDER_H
#define DFOPS_LIB_CONVERSION_TOLLVM_MODULEBUILDER_H

#include "DfOps/Dialect/Rt/RtOps.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::dfops {

/// Gives out addresses while functions are converted, and afterwards defines
/// what they point to.
class ModuleBuilder {
public:
  explicit ModuleBuilder(ModuleOp module) : module(module) {}

  /// Returns its offset in the pool.
  size_t addText(StringRef text);
  Value getTextPool(ImplicitLocOpBuilder &builder);
  /// A `DfOpsBody` that calls the function.
  Value getBody(ImplicitLocOpBuilder &builder, StringAttr function);
  Value getDescriptor(ImplicitLocOpBuilder &builder);
  /// Calls a function of the runtime, and returns its result if it has one.
  Value call(ImplicitLocOpBuilder &builder, StringRef name, Type result,
             ValueRange arguments);

  /// Defines `dfops_module` with that linkage, and all of the above.
  void finish(LLVM::Linkage linkage);

private:
  using Fields = SmallVector<Value>;

  /// Defines an array of structs whose fields are all eight bytes wide.
  void defineTable(StringRef name, LLVM::Linkage linkage,
                   function_ref<Fields(ImplicitLocOpBuilder &)> buildFields);
  void appendField(ImplicitLocOpBuilder &builder, Attribute field,
                   Fields &fields);
  /// Defines the table, unless one has that key.
  Value getTable(ImplicitLocOpBuilder &builder, Attribute key,
                 function_ref<Fields(ImplicitLocOpBuilder &)> buildFields);
  Value getWordTable(ImplicitLocOpBuilder &builder, ArrayRef<int64_t> words);
  Value getTypeTable(ImplicitLocOpBuilder &builder, ArrayAttr types);
  void defineBody(FunctionOpInterface function);

  ModuleOp module;
  /// All text is one global, since large graphs have a string for every op.
  std::string textPool;
  llvm::StringMap<size_t> textOffsets;
  DenseMap<Attribute, std::string> tableNames;
  SetVector<StringAttr> bodies;
  llvm::MapVector<StringAttr, LLVM::LLVMFunctionType> runtimeFunctions;
};

Value createWord(ImplicitLocOpBuilder &builder, int64_t value);
Value offsetBytes(ImplicitLocOpBuilder &builder, Value base, size_t offset);
/// Reads and writes element `index` of an array of `DfOpsValue`.
Value loadValue(ImplicitLocOpBuilder &builder, Value array, size_t index,
                Type type);
void storeValue(ImplicitLocOpBuilder &builder, Value array, size_t index,
                Value value);

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_TOLLVM_MODULEBUILDER_H
