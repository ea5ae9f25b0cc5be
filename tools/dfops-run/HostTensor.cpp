//===- HostTensor.cpp - Tensors that the tool owns ------------------------===//

#include "HostTensor.h"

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

HostTensor::HostTensor(DfOpsDType dtype, DfOpsTensor *tensor)
    : dtype(dtype),
      tensor(tensor, [](DfOpsTensor *owned) { dfopsRelease(&owned->object); }) {
}

static Expected<HostTensor> adopt(DfOpsDType dtype, DfOpsTensor *tensor) {
  if (!tensor)
    return makeError("it does not fit in memory");
  return HostTensor(dtype, tensor);
}

Expected<HostTensor> HostTensor::create(DfOpsDType dtype,
                                        ArrayRef<int64_t> shape) {
  return adopt(dtype,
               dfopsTensorCreate(dtype, std::ssize(shape), shape.data()));
}

Expected<HostTensor> HostTensor::create(ArrayRef<std::string> strings,
                                        ArrayRef<int64_t> shape) {
  std::vector<int64_t> lengths;
  for (const std::string &text : strings)
    lengths.push_back(std::ssize(text));
  return adopt(DFOPS_STRING, dfopsTensorCreateStrings(
                                 std::ssize(shape), shape.data(),
                                 join(strings, "").c_str(), lengths.data()));
}

std::string HostTensor::describeType() const {
  std::string text;
  for (int64_t dim : getShape())
    text += std::to_string(dim) + "x";
  text += kNames[dtype].first;
  return getShape().empty() ? text : "tensor<" + text + ">";
}
