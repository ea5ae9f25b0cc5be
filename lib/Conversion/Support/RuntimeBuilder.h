//===- RuntimeBuilder.h - Building calls into the runtime -----------------===//

#ifndef DFOPS_LIB_CONVERSION_SUPPORT_RUNTIMEBUILDER_H
#define DFOPS_LIB_CONVERSION_SUPPORT_RUNTIMEBUILDER_H

#include "PassDetail.h"

#include "DfOps/Conversion/Support/ABITypes.h"

#include <type_traits>

namespace mlir::dfops {

/// The signature of an ABI function, taken from its declaration.
struct RuntimeFunction {
  template <typename Result, typename... Parameters>
  static RuntimeFunction describe(StringRef name,
                                  std::type_identity<Result(Parameters...)>) {
    auto has = []<typename T>(std::type_identity<T>) {
      return (std::is_same_v<T, Parameters> || ...);
    };
    RuntimeFunction function{name};
    if constexpr (!std::is_void_v<Result>)
      function.resultBits = 8 * sizeof(Result);
    function.canFail = std::is_same_v<Result, DfOpsStatus>;
    function.takesTask = has(std::type_identity<DfOpsTask *>());
    function.takesSite = has(std::type_identity<const DfOpsSite *>());
    function.takesValues = has(std::type_identity<const DfOpsValue *>());
    function.takesResults = has(std::type_identity<DfOpsValue *>());
    function.numParameters = sizeof...(Parameters);
    return function;
  }

  StringRef name;
  unsigned resultBits = 0, numParameters = 0;
  bool canFail = false, takesTask = false, takesSite = false,
       takesValues = false, takesResults = false;
};

#define DFOPS_RUNTIME(function)                                                \
  ::mlir::dfops::RuntimeFunction::describe(                                    \
      #function, std::type_identity<decltype(function)>())

/// On a call of `dfopsBarrierTakeMany`: `dfopsBarrierTakeInto` could do it.
inline constexpr StringLiteral kFillsBuffersAttr = "dfops_rt.fills_buffers";

/// A ranked tensor of numbers, which upstream bufferization handles.
bool isDense(Type type);
/// A string, a tensor of them, a tensor of unknown rank or a promise. These are
/// pointers to counted objects of the runtime.
bool isObject(Type type);
/// The type as it crosses to the runtime, another task or a caller: a rank-0
/// tensor as its number, and any other dense one as a frozen object.
Type getPortableType(Type type);
/// The dtype, the rank and the dimensions of a value type, as in `DfOpsType`.
SmallVector<int64_t> encodeType(Type valueType);

class RuntimeBuilder : public ImplicitLocOpBuilder {
public:
  /// Builds before `op`, at its location.
  explicit RuntimeBuilder(Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op) {}

  /// Supplies the task and the site, and checks the status.
  rt::CallOp call(const RuntimeFunction &function, ValueRange arguments,
                  ValueRange values = {}, TypeRange outputs = {});
  /// As `call`, with outputs of any value type.
  SmallVector<Value> callForValues(const RuntimeFunction &function,
                                   ValueRange arguments, TypeRange types);
  void raise(DfOpsStatus code, StringRef message);
  /// Builds `scf.if` around what `body` builds, as the unlikely branch.
  void ifRarely(Value condition, function_ref<void()> body);
  /// Fails unless the task's stack has so many bytes, if any, below `top`.
  void requireStack(Value top, Value bytes, StringRef message);

  Value task();
  /// The current location, as run-time errors show it.
  Value site();
  Value text(StringRef text);
  Value constant(int64_t value, unsigned bits = 64);
  SmallVector<Value> constants(ArrayRef<int64_t> values);
  Value null(Type type);
  /// What a path that fails gives in place of a value, and nobody looks at.
  Value placeholder(Type type);
  /// Between two types that become the same one.
  Value retype(Value value, Type type);
  /// A buffer of static shape in the frame of the enclosing function.
  Value allocateOnStack(MemRefType type);
  Value fieldAddress(Value base, size_t offset);
  Value loadAtomic(Type type, Value address, LLVM::AtomicOrdering ordering);
  void storeAtomic(Value value, Value address, LLVM::AtomicOrdering ordering);
  /// Gives the old value, and whether it was replaced.
  std::pair<Value, Value> compareAndSwap(Value address, Value expected,
                                         Value desired);
  Value deadline(WaitOpInterface wait);
  Value deadline(Value milliseconds);

  /// Any value as a tensor that is valid during one call.
  Value lend(Value value);
  /// Any value as an object that the runtime may keep.
  Value freeze(Value value);
  Value toPortable(Value value);
  SmallVector<Value> toPortable(ValueRange values);
  Value fromPortable(Value value, Type type);
  SmallVector<Value> fromPortable(ValueRange values, TypeRange types);
  /// The contents of a runtime tensor that is known to have this type.
  Value fromObject(Value object, Type type);

  Type getPointerType() { return getType<LLVM::LLVMPointerType>(); }
  Type getObjectType() { return getType<rt::ObjectType>(); }
};

} // namespace mlir::dfops

#endif // DFOPS_LIB_CONVERSION_SUPPORT_RUNTIMEBUILDER_H
