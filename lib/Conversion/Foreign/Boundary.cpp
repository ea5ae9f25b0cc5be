//===- Boundary.cpp - Calls between DfOps' code and foreign code ----------===//

#include "Boundary.h"

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"

using namespace mlir;
using namespace mlir::dfops;

static Type getBufferType(Type type) {
  auto tensor = dyn_cast<TensorType>(type);
  return tensor && BaseMemRefType::isValidElementType(tensor.getElementType())
             ? bufferization::getMemRefTypeWithFullyDynamicLayout(tensor)
             : type;
}

FunctionType dfops::getBufferSignature(FunctionType type) {
  return FunctionType::get(
      type.getContext(), llvm::map_to_vector(type.getInputs(), getBufferType),
      llvm::map_to_vector(type.getResults(), getBufferType));
}

static Value retype(ImplicitLocOpBuilder &builder, Value value, Type type) {
  return value.getType() == type
             ? value
             : UnrealizedConversionCastOp::create(builder, type, value)
                   .getResult(0);
}

SmallVector<Value> dfops::adapt(ImplicitLocOpBuilder &builder,
                                ValueRange values, TypeRange types) {
  SmallVector<Value> adapted;
  for (auto [given, type] : llvm::zip_equal(values, types)) {
    Value value = given;
    if (isa<TensorType>(value.getType()) && isa<BaseMemRefType>(type))
      value = bufferization::ToBufferOp::create(
          builder, getBufferType(value.getType()), value, /*read_only=*/true);
    else if (isa<BaseMemRefType>(value.getType()) && isa<TensorType>(type))
      value = bufferization::ToTensorOp::create(
          builder, type, retype(builder, value, getBufferType(type)),
          /*restrict=*/true, /*writable=*/false);
    adapted.push_back(retype(builder, value, type));
  }
  return adapted;
}

void dfops::forwardCall(func::FuncOp caller, func::FuncOp callee) {
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(caller.getLoc(), caller.addEntryBlock());
  auto call = func::CallOp::create(
      builder, callee,
      adapt(builder, caller.getArguments(), callee.getArgumentTypes()));
  func::ReturnOp::create(
      builder, adapt(builder, call.getResults(), caller.getResultTypes()));
}

static func::FuncOp wrap(func::FuncOp callee, StringRef suffix,
                         SymbolTable &symbols) {
  auto caller =
      func::FuncOp::create(callee.getLoc(), (callee.getName() + suffix).str(),
                           getBufferSignature(callee.getFunctionType()));
  caller.setPrivate();
  symbols.insert(caller);
  forwardCall(caller, callee);
  return caller;
}

func::FuncOp dfops::createThunk(func::FuncOp function, SymbolTable &symbols) {
  // The copies may fail, and so need the task.
  if (getBufferSignature(function.getFunctionType()) !=
      function.getFunctionType())
    function = wrap(function, ".buffers", symbols);
  func::FuncOp thunk = wrap(function, ".thunk", symbols);
  thunk->setAttr(kThunkAttr, UnitAttr::get(thunk.getContext()));
  return thunk;
}
