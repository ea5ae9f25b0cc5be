//===- Proto.cpp - TensorFlow's messages ----------------------------------===//

#include "Proto.h"

#include "DfOps/Dialect/DfOps/DfOpsTypes.h"

#include "mlir/IR/Builders.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/text_format.h>

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;
namespace protobuf = google::protobuf;

namespace {

struct FirstError : protobuf::io::ErrorCollector {
  void AddError(int atLine, int atColumn, const std::string &text) override {
    if (message.empty())
      std::tie(line, column, message) =
          std::tuple(atLine + 1, atColumn + 1, text);
  }

  int line = 0, column = 0;
  std::string message;
};

bool parse(llvm::MemoryBufferRef file, protobuf::Message &message,
           FirstError &error) {
  protobuf::LogSilencer silencer;
  protobuf::io::ArrayInputStream stream(file.getBufferStart(),
                                        int(file.getBufferSize()));
  if (!file.getBufferIdentifier().ends_with_insensitive(".pbtxt"))
    return message.ParseFromZeroCopyStream(&stream);
  protobuf::TextFormat::Parser parser;
  parser.AllowUnknownField(true);
  // Without a limit, deep nesting overflows the stack.
  parser.SetRecursionLimit(100);
  parser.RecordErrorsTo(&error);
  return parser.Parse(&stream, &message);
}

} // namespace

LogicalResult graph::parseGraphDef(llvm::MemoryBufferRef file,
                                   tf::GraphDef &graph, MLIRContext *context) {
  StringRef path = file.getBufferIdentifier();
  auto refuse = [&] {
    return emitError(UnknownLoc::get(context)) << path << " ";
  };
  if (file.getBufferSize() > INT_MAX)
    return refuse() << "exceeds protobuf's limit of 2 GiB";
  FirstError error, ignored;
  bool parsed = parse(file, graph, error);
  if (parsed && graph.node_size() > 0)
    return success();
  if (tf::SavedModel model; parse(file, model, ignored) &&
                            model.saved_model_schema_version() &&
                            model.meta_graphs_size())
    return refuse() << "is a SavedModel, which is not supported; save the "
                       "GraphDef of one of its functions instead";
  if (parsed)
    return refuse() << "has no nodes; is it a GraphDef?";
  if (error.message.empty())
    return refuse() << "is truncated, or is not a binary GraphDef (a text one "
                       "must end in .pbtxt)";
  return emitError(FileLineColLoc::get(context, path, error.line, error.column))
         << "truncated or malformed GraphDef: " << error.message;
}

Type graph::convertDType(tf::DataType dtype, MLIRContext *context) {
  Builder builder(context);
  constexpr int kRefOffset = tf::DT_FLOAT_REF - tf::DT_FLOAT;
  switch (dtype > kRefOffset ? dtype - kRefOffset : dtype) {
  case tf::DT_BOOL:
    return builder.getI1Type();
  case tf::DT_INT8:
    return builder.getI8Type();
  case tf::DT_INT16:
    return builder.getI16Type();
  case tf::DT_INT32:
    return builder.getI32Type();
  case tf::DT_INT64:
    return builder.getI64Type();
  case tf::DT_UINT8:
    return builder.getIntegerType(8, false);
  case tf::DT_UINT16:
    return builder.getIntegerType(16, false);
  case tf::DT_UINT32:
    return builder.getIntegerType(32, false);
  case tf::DT_UINT64:
    return builder.getIntegerType(64, false);
  case tf::DT_HALF:
    return builder.getF16Type();
  case tf::DT_BFLOAT16:
    return builder.getBF16Type();
  case tf::DT_FLOAT:
    return builder.getF32Type();
  case tf::DT_DOUBLE:
    return builder.getF64Type();
  case tf::DT_STRING:
    return builder.getType<StringType>();
  default:
    return nullptr;
  }
}

Type graph::getValueType(ArrayRef<int64_t> shape, Type element) {
  return shape.empty() ? element : RankedTensorType::get(shape, element);
}

Type graph::getValueType(const tf::TensorShapeProto &shape, Type element) {
  if (shape.unknown_rank())
    return UnrankedTensorType::get(element);
  SmallVector<int64_t> dims;
  for (const auto &dim : shape.dim())
    dims.push_back(dim.size() < 0 ? ShapedType::kDynamic : dim.size());
  return getValueType(dims, element);
}

/// The values that a tensor lists in the field for its dtype, as little-endian
/// bytes of the given size each.
static std::string getListedBytes(const tf::TensorProto &tensor,
                                  size_t elementSize) {
  std::string bytes;
  auto append = [&](const auto &values) {
    for (auto value : values)
      bytes.append(reinterpret_cast<const char *>(&value), elementSize);
    return bytes;
  };
  switch (tensor.dtype()) {
  case tf::DT_BOOL:
    return append(tensor.bool_val());
  case tf::DT_INT64:
    return append(tensor.int64_val());
  case tf::DT_UINT32:
    return append(tensor.uint32_val());
  case tf::DT_UINT64:
    return append(tensor.uint64_val());
  case tf::DT_HALF:
  case tf::DT_BFLOAT16:
    return append(tensor.half_val());
  case tf::DT_FLOAT:
    return append(tensor.float_val());
  case tf::DT_DOUBLE:
    return append(tensor.double_val());
  default:
    return append(tensor.int_val());
  }
}

DenseElementsAttr
graph::convertNumbers(const tf::TensorProto &tensor, RankedTensorType type,
                      function_ref<InFlightDiagnostic()> emitError) {
  size_t elementSize = llvm::divideCeil(type.getElementTypeBitWidth(), 8);
  size_t totalSize = type.getNumElements() * elementSize;
  std::string bytes = tensor.tensor_content();
  if (!bytes.empty() && bytes.size() != totalSize) {
    emitError() << "has " << bytes.size() << " bytes of data, but " << type
                << " needs " << totalSize;
    return nullptr;
  }
  // A short list repeats its last value, and an empty one means zeros.
  if (bytes.empty())
    bytes = getListedBytes(tensor, elementSize);
  bytes.resize(std::min(std::max(bytes.size(), elementSize), totalSize));
  if (bytes.size() > elementSize)
    for (std::string last = bytes.substr(bytes.size() - elementSize);
         bytes.size() < totalSize;)
      bytes += last;
  if (!type.getElementType().isInteger(1))
    return DenseElementsAttr::getFromRawBuffer(
        type, ArrayRef(bytes.data(), bytes.size()));
  return DenseElementsAttr::get(
      type, ArrayRef<bool>(SmallVector<bool>(bytes.begin(), bytes.end())));
}
