//===- DLPack.cpp - Tensors that cross to and from the host ---------------===//

#include "DLPack.h"
#include "../Tensor/Print.h"
#include "../Tensor/Strings.h"
#include "Errors.h"

#include <array>
#include <cstring>

using namespace dfops::runtime;

namespace {
struct DTypeInfo {
  uint8_t code, bits;
  std::string_view name;
};

/// `kDLBool`, which DLPack has had since version 0.8.
constexpr uint8_t kBoolCode = 6;

/// By `DfOpsDType`.
constexpr DTypeInfo kDTypes[] = {
    {kBoolCode, 8, "bool"},
    {kDLInt, 8, "int8"},
    {kDLInt, 16, "int16"},
    {kDLInt, 32, "int32"},
    {kDLInt, 64, "int64"},
    {kDLUInt, 8, "uint8"},
    {kDLUInt, 16, "uint16"},
    {kDLUInt, 32, "uint32"},
    {kDLUInt, 64, "uint64"},
    {kDLFloat, 16, "float16"},
    {kDLBfloat, 16, "bfloat16"},
    {kDLFloat, 32, "float32"},
    {kDLFloat, 64, "float64"},
    {kDLOpaqueHandle, 8 * sizeof(DfOpsString), "string"}};

/// As NumPy would, or else by its numbers.
std::string nameDType(DLDataType type) {
  for (const DTypeInfo &info : kDTypes)
    if (info.code == type.code && info.bits == type.bits && type.lanes == 1)
      return std::string(info.name);
  // By `DLDataTypeCode`, as of DLPack 1.1.
  constexpr std::array<std::string_view, 18> kCodes = {"int",
                                                       "uint",
                                                       "float",
                                                       "handle",
                                                       "bfloat",
                                                       "complex",
                                                       "bool",
                                                       "float8_e3m4",
                                                       "float8_e4m3",
                                                       "float8_e4m3b11fnuz",
                                                       "float8_e4m3fn",
                                                       "float8_e4m3fnuz",
                                                       "float8_e5m2",
                                                       "float8_e5m2fnuz",
                                                       "float8_e8m0fnu",
                                                       "float6_e2m3fn",
                                                       "float6_e3m2fn",
                                                       "float4_e2m1fn"};
  std::string name;
  if (type.code >= kCodes.size())
    append(name, "code ", type.code, " of ", type.bits, " bits");
  else if (type.code > kBoolCode)
    name = kCodes[type.code];
  else
    append(name, kCodes[type.code], type.bits);
  if (type.lanes != 1)
    append(name, " in ", type.lanes, " lanes");
  return name;
}

bool isSame(DLDataType lhs, DLDataType rhs) {
  return lhs.code == rhs.code && lhs.bits == rhs.bits && lhs.lanes == rhs.lanes;
}

int64_t findDType(DLDataType type, std::string_view what) {
  for (const DTypeInfo &info : kDTypes)
    if (info.code == type.code && info.bits == type.bits && type.lanes == 1)
      return &info - kDTypes;
  raise(DFOPS_INVALID_ARGUMENT, what,
        " has an unsupported dtype: ", nameDType(type));
}

/// The elements of a checked tensor, in row-major order.
class Elements {
public:
  Elements(const DLTensor &tensor, std::string_view what)
      : tensor(tensor), bytes(tensor.dtype.bits / 8) {
    if (tensor.device.device_type != kDLCPU &&
        tensor.device.device_type != kDLCUDAHost)
      raise(DFOPS_INVALID_ARGUMENT, what, " is not in host memory");
    if (tensor.ndim < 0 || (tensor.ndim > 0 && !tensor.shape) ||
        (count = checkedNumElements(getShape())) < 0)
      raise(DFOPS_INVALID_ARGUMENT, what, " has no valid shape");
    if (count > 0 && !tensor.data)
      raise(DFOPS_INVALID_ARGUMENT, what, " has no data");
    int64_t stride = 1;
    for (int axis = tensor.ndim - 1; tensor.strides && count > 0 && axis >= 0;
         --axis) {
      dense &= tensor.shape[axis] == 1 || tensor.strides[axis] == stride;
      stride *= tensor.shape[axis];
    }
  }

  Shape getShape() const { return {tensor.shape, size_t(tensor.ndim)}; }

  bool canLend() const {
    return count > 0 && dense &&
           reinterpret_cast<uintptr_t>((*this)[0]) % bytes == 0;
  }

  char *operator[](int64_t position) const {
    int64_t offset = dense ? position : 0;
    for (int axis = tensor.ndim - 1; !dense && axis >= 0; --axis) {
      offset += position % tensor.shape[axis] * tensor.strides[axis];
      position /= tensor.shape[axis];
    }
    return static_cast<char *>(tensor.data) + tensor.byte_offset +
           offset * bytes;
  }

  TensorRef copyNumbers(int64_t dtype) const {
    TensorRef copy = allocateTensor(bytes, getShape());
    int64_t run = dense ? count : 1;
    for (int64_t i = 0; i < count; i += run)
      std::memcpy(bytesOf(*copy) + i * bytes, (*this)[i], run * bytes);
    if (dtype == DFOPS_BOOL)
      for (char &byte : elementsOf<char>(*copy))
        byte = char(byte != 0);
    return freeze(std::move(copy));
  }

  TensorRef copyStrings(std::string_view what) const {
    // Refuses a vast broadcast before its strings are measured one by one.
    allocateTensor(sizeof(int64_t), getShape());
    return makeStrings(getShape(), [&](int64_t i) {
      DfOpsString text;
      std::memcpy(&text, (*this)[i], sizeof(text));
      if (text.size < 0 || (text.size > 0 && !text.data))
        raise(DFOPS_INVALID_ARGUMENT, what, " has no valid string at position ",
              i);
      return std::string_view(text.data, text.size);
    });
  }

private:
  const DLTensor &tensor;
  int64_t bytes, count = 0;
  bool dense = true;
};
} // namespace

Argument::Argument(const DLTensor &given, const DfOpsType &type, Use use,
                   std::string_view what)
    : holdsNumber(isNumber(type)) {
  if (!isSame(given.dtype, dfopsGetDLDataType(type.dtype)))
    raise(DFOPS_INVALID_ARGUMENT, what, " must have dtype ",
          kDTypes[type.dtype].name, ", not ", nameDType(given.dtype));
  Elements elements(given, what);
  if (!fits(elements.getShape(), type))
    raise(DFOPS_INVALID_ARGUMENT, what, " must have shape ", shapeOf(type),
          ", not ", elements.getShape());
  if (type.dtype == DFOPS_STRING)
    copy = elements.copyStrings(what);
  else if ((use == Use::Kept && !holdsNumber) || type.dtype == DFOPS_BOOL ||
           !elements.canLend())
    copy = elements.copyNumbers(type.dtype);
  else
    lent = {{},          nullptr,    elements[0],
            given.shape, given.ndim, dfopsElementSize(type.dtype)};
}

DfOpsValue Argument::getValue() {
  if (!holdsNumber)
    return {.tensor = getTensor()};
  DfOpsValue number = {};
  std::memcpy(&number, getTensor()->data, getTensor()->elementSize);
  return number;
}

struct Results::Exported : DLManagedTensor {
  /// What `dlpack.h` asks of `DLTensor::data`.
  static constexpr size_t kAlignment = 256;

  /// Makes aligned room of its own the data.
  void *allocate(size_t bytes) {
    size_t space = bytes + kAlignment;
    room = std::make_unique_for_overwrite<char[]>(space);
    dl_tensor.data = room.get();
    return std::align(kAlignment, bytes, dl_tensor.data, space);
  }

  void describeTensor() {
    // The host may write what it is given.
    toHost(*tensor);
    makeUnique(tensor);
    dropMirror(*tensor);
    dl_tensor.data = tensor->data;
    dl_tensor.ndim = int(tensor->rank);
    dl_tensor.shape = const_cast<int64_t *>(tensor->dims);
    if (!tensor->elementSize) {
      Strings strings(*tensor);
      auto *texts = static_cast<DfOpsString *>(
          allocate(strings.size() * sizeof(DfOpsString)));
      for (int64_t i = 0; i < strings.size(); ++i)
        texts[i] = toDfOpsString(strings[i]);
    } else if (reinterpret_cast<uintptr_t>(tensor->data) % kAlignment != 0) {
      size_t bytes = numElements(*tensor) * tensor->elementSize;
      std::memcpy(allocate(bytes), tensor->data, bytes);
      // It may be a part of much larger storage, which can now go.
      dims.assign(tensor->dims, tensor->dims + tensor->rank);
      dl_tensor.shape = dims.data();
      tensor.reset();
    }
  }

  TensorRef tensor;
  std::unique_ptr<char[]> room;
  std::vector<int64_t> dims;
};

Results::Results(std::vector<DfOpsType> given)
    : types(std::move(given)), values(types.size()) {
  for (const DfOpsType &type : types) {
    Exported &result = *exported.emplace_back(std::make_unique<Exported>());
    if (isNumber(type))
      result.allocate(sizeof(DfOpsValue));
    result.dl_tensor.device = {kDLCPU, 0};
    result.dl_tensor.dtype = dfopsGetDLDataType(type.dtype);
    result.deleter = [](DLManagedTensor *self) {
      delete static_cast<Exported *>(self);
    };
  }
}

Results::~Results() = default;

void Results::exportTo(std::span<DLManagedTensor *> outputs) {
  for (size_t i = 0; i < types.size(); ++i) {
    if (isNumber(types[i]))
      std::memcpy(exported[i]->dl_tensor.data, &values[i], sizeof(DfOpsValue));
    else
      exported[i]->tensor.reset(values[i].tensor);
  }
  for (std::unique_ptr<Exported> &result : exported)
    if (result->tensor)
      result->describeTensor();
  for (size_t i = 0; i < exported.size(); ++i)
    outputs[i] = exported[i].release();
}

DLDataType dfopsGetDLDataType(int64_t dtype) {
  if (dtype < 0 || dtype >= std::ssize(kDTypes))
    return {};
  return {kDTypes[dtype].code, kDTypes[dtype].bits, 1};
}

DfOpsError *dfopsFormatTensor(const DLTensor *tensor, DfOpsTextSink sink,
                              void *context) {
  return hostCall([&] {
    constexpr std::string_view kWhat = "the tensor";
    int64_t dtype = findDType(require(tensor, kWhat).dtype, kWhat);
    Argument argument(*tensor, {dtype, DFOPS_UNKNOWN_SIZE, nullptr},
                      Argument::Use::Borrowed, kWhat);
    std::string text;
    appendTensor(text, *argument.getTensor(), dtype);
    require(sink, "the sink")(context, toDfOpsString(text));
    return nullptr;
  });
}
