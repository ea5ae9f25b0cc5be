//===- Results.cpp - DLPack tensors as NumPy arrays -----------------------===//

#include "Tensors.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

using namespace dfops::python;

namespace {
/// The base of an array. `nb::ndarray` would do, but its 64-bit integers become
/// NumPy's `longlong`, which is another type than `int64`.
struct Memory {
  static int getBuffer(PyObject *self, Py_buffer *buffer, int flags) {
    Memory &memory = *nb::inst_ptr<Memory>(self);
    return PyBuffer_FillInfo(buffer, self, memory.data, memory.numBytes,
                             /*readonly=*/0, flags);
  }

  void *data;
  int64_t numBytes;
  std::shared_ptr<void> owner;
};

/// Its references are never given back, so that it outlasts every thread.
struct NumPy {
  nb::handle ndarray;
  /// By `DfOpsDType`.
  std::array<nb::handle, DFOPS_STRING + 1> dtypes;
} numpy;
} // namespace

static int64_t findDType(DLDataType given) {
  int64_t dtype = 0;
  while (std::bit_cast<uint32_t>(dfopsGetDLDataType(dtype)) !=
         std::bit_cast<uint32_t>(given))
    ++dtype;
  return dtype;
}

/// NumPy has no bfloat16. Aligned as the runtime's results are.
static Memory widenToFloat32(std::span<const uint16_t> halves) {
  constexpr std::align_val_t kAlignment{256};
  size_t numBytes = halves.size() * sizeof(uint32_t);
  std::shared_ptr<void> owner(operator new(numBytes, kAlignment),
                              [](void *data) {
                                operator delete(data, kAlignment);
                              });
  std::ranges::transform(halves, static_cast<uint32_t *>(owner.get()),
                         [](uint16_t half) { return uint32_t(half) << 16; });
  return {owner.get(), int64_t(numBytes), owner};
}

nb::object dfops::python::toArray(const DLTensor &tensor,
                                  std::shared_ptr<void> owner) {
  auto shape = nb::steal<nb::tuple>(PyTuple_New(tensor.ndim));
  if (!shape.is_valid())
    throw nb::python_error();
  size_t count = 1;
  for (int axis = 0; axis < tensor.ndim; ++axis) {
    count *= tensor.shape[axis];
    PyTuple_SetItem(shape.ptr(), axis,
                    nb::int_(tensor.shape[axis]).release().ptr());
  }
  int64_t dtype = findDType(tensor.dtype);
  if (dtype == DFOPS_STRING) {
    nb::list texts;
    for (DfOpsString text :
         std::span(static_cast<DfOpsString *>(tensor.data), count))
      texts.append(nb::bytes(text.data, text.size));
    return callHelper("from_strings", texts, shape);
  }
  Memory memory =
      dtype == DFOPS_BF16
          ? widenToFloat32({static_cast<uint16_t *>(tensor.data), count})
          : Memory{tensor.data, int64_t(count * tensor.dtype.bits / 8),
                   std::move(owner)};
  return numpy.ndarray(shape, numpy.dtypes[dtype], nb::cast(std::move(memory)));
}

Results::~Results() {
  for (DLManagedTensor *result : places)
    if (result)
      result->deleter(result);
}

nb::list Results::take() {
  nb::list arrays;
  for (DLManagedTensor *&place : places) {
    DLManagedTensor *result = std::exchange(place, nullptr);
    arrays.append(toArray(result->dl_tensor, std::shared_ptr<DLManagedTensor>(
                                                 result, result->deleter)));
  }
  return arrays;
}

void dfops::python::bindTensors(nb::module_ &module) {
  static const std::array<PyType_Slot, 2> slots = {
      {{Py_bf_getbuffer, reinterpret_cast<void *>(Memory::getBuffer)}, {}}};
  nb::class_<Memory>(module, "Memory", nb::type_slots(slots.data()));
  // Not imported here, since the commands need no NumPy.
  module.def("use_numpy", [](nb::object ndarray, const nb::list &dtypes) {
    numpy.ndarray = ndarray.release();
    for (size_t i = 0; i < numpy.dtypes.size(); ++i)
      numpy.dtypes[i] = nb::object(dtypes[i]).release();
  });
}
