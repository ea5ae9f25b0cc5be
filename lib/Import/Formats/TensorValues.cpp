//===- TensorValues.cpp - The elements of a TensorProto -------------------===//

#include "TensorValues.h"

#include "mlir/IR/BuiltinTypes.h"

#include <google/protobuf/io/coded_stream.h>

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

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
  case tf::DT_COMPLEX64:
    return {reinterpret_cast<const char *>(tensor.scomplex_val().data()),
            tensor.scomplex_val_size() / 2 * elementSize};
  default:
    return append(tensor.int_val());
  }
}

DenseElementsAttr graph::readNumbers(const tf::TensorProto &tensor,
                                     RankedTensorType type, Complain complain) {
  size_t elementSize = llvm::divideCeil(type.getElementTypeBitWidth(), 8);
  size_t totalSize = type.getNumElements() * elementSize;
  std::string bytes = totalSize ? tensor.tensor_content() : "";
  if (!bytes.empty() && bytes.size() != totalSize) {
    complain() << "has " << bytes.size() << " bytes of data, but " << type
               << " needs " << totalSize;
    return nullptr;
  }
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
  if (llvm::any_of(bytes, [](uint8_t byte) { return byte > 1; })) {
    complain() << "has a bool in 'tensor_content' that is neither 0 nor 1";
    return nullptr;
  }
  return DenseElementsAttr::get(
      type, ArrayRef<bool>(SmallVector<bool>(bytes.begin(), bytes.end())));
}

/// All lengths come first, as varints, and then all bytes.
static std::optional<SmallVector<StringRef>> unpackStrings(StringRef content,
                                                           size_t count) {
  google::protobuf::io::CodedInputStream stream(content.bytes_begin(),
                                                int(content.size()));
  SmallVector<uint64_t> lengths;
  while (lengths.size() < count)
    if (!stream.ReadVarint64(&lengths.emplace_back()))
      return std::nullopt;
  content = content.drop_front(stream.CurrentPosition());
  SmallVector<StringRef> strings;
  for (uint64_t length : lengths) {
    if (length > content.size())
      return std::nullopt;
    strings.push_back(content.take_front(length));
    content = content.drop_front(length);
  }
  return content.empty() ? std::optional(std::move(strings)) : std::nullopt;
}

FailureOr<SmallVector<StringRef>>
graph::readStrings(const tf::TensorProto &tensor, size_t count,
                   Complain complain) {
  if (count && !tensor.tensor_content().empty()) {
    if (auto strings = unpackStrings(tensor.tensor_content(), count))
      return std::move(*strings);
    return complain() << "has a 'tensor_content' that is not the lengths and "
                         "then the bytes of "
                      << count << " strings";
  }
  SmallVector<StringRef> strings(tensor.string_val().begin(),
                                 tensor.string_val().end());
  strings.resize(std::min(std::max<size_t>(strings.size(), 1), count));
  return strings;
}
