//===- Bufferization.cpp - How the runtime ops bufferize ------------------===//
//
// The runtime never writes or keeps a tensor that it is lent, and generated
// code writes one that it views only inside an update. Whether sharing needs a
// copy is decided at run time by reference counts, so the analysis sees no
// aliases here.
//
//===----------------------------------------------------------------------===//

#include "DfOps/Dialect/Rt/RtOps.h"

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace mlir::bufferization;
using namespace mlir::dfops;

namespace {

MemRefType getDenseType(Value tensor) {
  auto type = cast<RankedTensorType>(tensor.getType());
  return MemRefType::get(type.getShape(), type.getElementType());
}

struct CallModel
    : BufferizableOpInterface::ExternalModel<CallModel, rt::CallOp> {
  bool bufferizesToMemoryRead(Operation *, OpOperand &,
                              const AnalysisState &) const {
    return true;
  }
  bool bufferizesToMemoryWrite(Operation *, OpOperand &,
                               const AnalysisState &) const {
    return false;
  }
  AliasingValueList getAliasingValues(Operation *, OpOperand &,
                                      const AnalysisState &) const {
    return {};
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    for (OpOperand &operand : op->getOpOperands()) {
      if (!isa<TensorType>(operand.get().getType()))
        continue;
      FailureOr<Value> buffer =
          getBuffer(rewriter, operand.get(), options, state);
      if (succeeded(buffer) &&
          !cast<MemRefType>(buffer->getType()).getLayout().isIdentity())
        buffer = castOrReallocMemRefValue(rewriter, *buffer,
                                          getDenseType(operand.get()), options);
      if (failed(buffer))
        return failure();
      rewriter.modifyOpInPlace(op, [&] { operand.set(*buffer); });
    }
    return success();
  }
};

struct ViewModel
    : BufferizableOpInterface::ExternalModel<ViewModel, rt::ViewOp> {
  bool isWritable(Operation *op, Value, const AnalysisState &) const {
    return cast<rt::ViewOp>(op).getWritable();
  }

  FailureOr<BufferLikeType> getBufferType(Operation *, Value value,
                                          const BufferizationOptions &,
                                          const BufferizationState &,
                                          SmallVector<Value> &) const {
    return cast<BufferLikeType>(getDenseType(value));
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &,
                          BufferizationState &) const {
    replaceOpWithNewBufferizedOp<rt::ViewOp>(
        rewriter, op, getDenseType(op->getResult(0)), op->getOperand(0));
    return success();
  }
};

/// No tensor crosses the boundary of these regions.
struct TryModel : BufferizableOpInterface::ExternalModel<TryModel, rt::TryOp> {
  LogicalResult bufferize(Operation *, RewriterBase &,
                          const BufferizationOptions &,
                          BufferizationState &) const {
    return success();
  }
};

} // namespace

void rt::registerBufferizationModels(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, rt::RtDialect *) {
    rt::CallOp::attachInterface<CallModel>(*context);
    rt::ViewOp::attachInterface<ViewModel>(*context);
    rt::TryOp::attachInterface<TryModel>(*context);
  });
}
