//===- Proto.h - TensorFlow's messages ------------------------------------===//

#ifndef DFOPS_LIB_IMPORT_PROTO_H
#define DFOPS_LIB_IMPORT_PROTO_H

#include "GraphDef.pb.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/MemoryBufferRef.h"

namespace mlir::dfops::graph {

namespace tf = ::dfops_tf;

/// On failure, emits a diagnostic.
LogicalResult parseGraphDef(llvm::MemoryBufferRef file, tf::GraphDef &graph,
                            MLIRContext *context);

/// Null if DfOps has no such element type.
Type convertDType(tf::DataType dtype, MLIRContext *context);

/// A value type: a scalar for rank 0, and otherwise a tensor.
Type getValueType(ArrayRef<int64_t> shape, Type element);
Type getValueType(const tf::TensorShapeProto &shape, Type element);

/// The numbers of a tensor, as signless integers or floats.
DenseElementsAttr convertNumbers(const tf::TensorProto &tensor,
                                 RankedTensorType type,
                                 function_ref<InFlightDiagnostic()> emitError);

} // namespace mlir::dfops::graph

#endif // DFOPS_LIB_IMPORT_PROTO_H
