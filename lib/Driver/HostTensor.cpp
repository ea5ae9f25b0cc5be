//===- HostTensor.cpp - Tensors that the host owns ------------------------===//

#include "DfOps/Driver/HostTensor.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace mlir::dfops;

/// The MLIR and NumPy names, by `DfOpsDType`.
static constexpr std::pair<StringLiteral, StringLiteral> kNames[] = {
    {"i1", "bool"},       {"i8", "int8"},
    {"i16", "int16"},     {"i32", "int32"},
    {"i64", "int64"},     {"ui8", "uint8"},
    {"ui16", "uint16"},   {"ui32", "uint32"},
    {"ui64", "uint64"},   {"f16", "float16"},
    {"bf16", "bfloat16"}, {"f32", "float32"},
    {"f64", "float64"},   {"!dfops.string", "string"}};

StringRef mlir::dfops::getNumPyName(DfOpsDType dtype) {
  return kNames[dtype].second;
}

namespace {
struct OwnedTensor : DLTensor {
  OwnedTensor(DfOpsDType type, ArrayRef<int64_t> given)
      : DLTensor{}, dims(given) {
    device = {kDLCPU, 0};
    dtype = dfopsGetDLDataType(type);
    ndim = int(dims.size());
    shape = dims.data();
    bytes.resize(product_of(dims) * dtype.bits / 8);
    data = bytes.data();
  }

  std::vector<int64_t> dims;
  std::vector<char> bytes;
  std::vector<std::string> strings;
};
} // namespace

HostTensor::HostTensor(DfOpsDType dtype, DLManagedTensor *result)
    : dtype(dtype), tensor(&result->dl_tensor,
                           [result](DLTensor *) { result->deleter(result); }) {}

HostTensor::HostTensor(DfOpsDType dtype, ArrayRef<int64_t> shape)
    : dtype(dtype), tensor(std::make_shared<OwnedTensor>(dtype, shape)) {}

HostTensor::HostTensor(std::vector<std::string> strings,
                       ArrayRef<int64_t> shape)
    : HostTensor(DFOPS_STRING, shape) {
  auto &owned = static_cast<OwnedTensor &>(*tensor);
  owned.strings = std::move(strings);
  for (auto [i, text] : enumerate(owned.strings))
    static_cast<DfOpsString *>(owned.data)[i] = {text.data(), std::ssize(text)};
}

int64_t HostTensor::getNumElements() const { return product_of(getShape()); }

std::string HostTensor::describeType() const {
  std::string text;
  for (int64_t dim : getShape())
    text += std::to_string(dim) + "x";
  text += kNames[dtype].first;
  return getShape().empty() ? text : "tensor<" + text + ">";
}

static std::string formatTensor(const DLTensor &tensor) {
  std::string text;
  auto append = [](void *context, DfOpsString part) {
    static_cast<std::string *>(context)->append(part.data, part.size);
  };
  if (DfOpsError *error = dfopsFormatTensor(&tensor, append, &text)) {
    dfopsErrorDestroy(error);
    throw std::bad_alloc();
  }
  return text;
}

std::string HostTensor::format() const { return formatTensor(get()); }

std::string HostTensor::formatElement(int64_t position) const {
  DLTensor scalar = get();
  scalar.ndim = 0;
  scalar.byte_offset = position * scalar.dtype.bits / 8;
  return formatTensor(scalar);
}
