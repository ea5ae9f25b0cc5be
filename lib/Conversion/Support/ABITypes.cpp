//===- ABITypes.cpp - Types as the runtime's ABI states them --------------===//

#include "DfOps/Conversion/Support/ABITypes.h"

#include "DfOps/Dialect/DfOps/DfOpsTypes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

DfOpsDType dfops::getDType(Type valueType) {
  return TypeSwitch<Type, DfOpsDType>(getElementTypeOrSelf(valueType))
      .Case([](IntegerType type) {
        if (type.getWidth() == 1)
          return DFOPS_BOOL;
        return DfOpsDType((type.isUnsigned() ? DFOPS_U8 : DFOPS_I8) +
                          llvm::Log2_32(type.getWidth() / 8));
      })
      .Case([](IndexType) { return DFOPS_I64; })
      .Case([](Float16Type) { return DFOPS_F16; })
      .Case([](BFloat16Type) { return DFOPS_BF16; })
      .Case([](Float32Type) { return DFOPS_F32; })
      .Case([](Float64Type) { return DFOPS_F64; })
      .Default(DFOPS_STRING);
}

bool dfops::isEntryPoint(FunctionOpInterface function) {
  return function.isPublic() && !function.isExternal() &&
         llvm::all_of(function.getArgumentTypes(), isValueType) &&
         llvm::all_of(function.getResultTypes(), isValueType);
}
