//===- Bytecode.cpp - How a lock is stored --------------------------------===//
//
// A lock is stored as its optional timeout, as it always was. A shared one has
// an array around that.
//
//===----------------------------------------------------------------------===//

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#include "mlir/Bytecode/BytecodeImplementation.h"

using namespace mlir;
using namespace mlir::dfops;

template <typename Op>
static LogicalResult readLock(DialectBytecodeReader &reader,
                              OperationState &state) {
  auto &properties = state.getOrAddProperties<typename Op::Properties>();
  Attribute timeout;
  if (failed(reader.readOptionalAttribute(timeout)))
    return failure();
  if (auto shared = dyn_cast_or_null<ArrayAttr>(timeout);
      shared && shared.size() < 2) {
    properties.shared = UnitAttr::get(state.getContext());
    timeout = shared.empty() ? nullptr : shared[0];
  }
  properties.timeout_ms = dyn_cast_or_null<IntegerAttr>(timeout);
  if (timeout && !properties.timeout_ms)
    return reader.emitError() << "expected a timeout, not " << timeout;
  return success();
}

template <typename Op>
static void writeLock(DialectBytecodeWriter &writer, Op op) {
  Attribute timeout = op.getTimeoutMsAttr();
  writer.writeOptionalAttribute(
      op.getShared()
          ? ArrayAttr::get(op.getContext(),
                           ArrayRef(timeout).take_front(bool(timeout)))
          : timeout);
}

LogicalResult MutexLockOp::readProperties(DialectBytecodeReader &reader,
                                          OperationState &state) {
  return readLock<MutexLockOp>(reader, state);
}
void MutexLockOp::writeProperties(DialectBytecodeWriter &writer) {
  writeLock(writer, *this);
}

LogicalResult CriticalSectionOp::readProperties(DialectBytecodeReader &reader,
                                                OperationState &state) {
  return readLock<CriticalSectionOp>(reader, state);
}
void CriticalSectionOp::writeProperties(DialectBytecodeWriter &writer) {
  writeLock(writer, *this);
}
