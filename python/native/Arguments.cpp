//===- Arguments.cpp - Python's values as DLPack tensors ------------------===//
//
// Numbers and buffers that already fit are taken here. `dfops._tensors` turns
// all else into one of those, or refuses it.
//
//===----------------------------------------------------------------------===//

#include "Tensors.h"

#include <nanobind/ndarray.h>

#include <bit>
#include <cmath>
#include <limits>
#include <utility>

using namespace dfops::python;

/// Whether a buffer's elements are the same bits as the dtype's.
static bool hasDType(const Py_buffer &buffer, DLDataType dtype) {
  std::string_view format = buffer.format ? buffer.format : "B";
  constexpr char kOwnOrder =
      std::endian::native == std::endian::little ? '<' : '>';
  if (format.starts_with('@') || format.starts_with('=') ||
      format.starts_with(kOwnOrder))
    format.remove_prefix(1);
  std::string_view letters = dtype.code == kDLInt     ? "bhilqn"
                             : dtype.code == kDLUInt  ? "BHILQN"
                             : dtype.code == kDLFloat ? "efd"
                             : dtype.code == dfopsGetDLDataType(DFOPS_BOOL).code
                                 ? "?"
                                 : "";
  return format.size() == 1 && letters.find(format[0]) != letters.npos &&
         buffer.itemsize * 8 == dtype.bits;
}

/// What keeps one tensor valid. It must not move.
class Arguments::Loan {
public:
  Loan() = default;
  Loan(const Loan &) = delete;
  ~Loan() { PyBuffer_Release(&buffer); }

  bool takeNumber(nb::handle value, int64_t dtype, DLTensor &tensor);
  /// Its elements must be of the type `layout`.
  bool takeBuffer(nb::handle value, DLDataType layout, DLTensor &tensor);
  void takeConverted(nb::object value, int64_t dtype, DLTensor &tensor);

private:
  template <typename T>
  bool store(T value, DLTensor &tensor) {
    tensor.data = new (&number) T(value);
    return true;
  }
  template <typename T>
  bool storeInteger(long long value, DLTensor &tensor) {
    return std::in_range<T>(value) && store(T(value), tensor);
  }
  void takeCapsule(DLTensor &tensor);
  void takeStrings(DLTensor &tensor);

  int64_t number = 0;
  Py_buffer buffer = {};
  nb::object converted;
  nb::ndarray<nb::ro> imported;
  /// The strides of a buffer, or the shape of strings.
  std::vector<int64_t> sizes;
  std::vector<DfOpsString> strings;
};

bool Arguments::Loan::takeNumber(nb::handle value, int64_t dtype,
                                 DLTensor &tensor) {
  if (PyBool_Check(value.ptr()))
    return dtype == DFOPS_BOOL && store(value.ptr() == Py_True, tensor);
  if (PyFloat_CheckExact(value.ptr())) {
    double real = PyFloat_AsDouble(value.ptr());
    if (dtype == DFOPS_F64)
      return store(real, tensor);
    return dtype == DFOPS_F32 &&
           std::abs(real) <= std::numeric_limits<float>::max() &&
           store(float(real), tensor);
  }
  if (!PyLong_CheckExact(value.ptr()))
    return false;
  int overflow = 0;
  long long whole = PyLong_AsLongLongAndOverflow(value.ptr(), &overflow);
  if (overflow)
    return false;
  switch (dtype) {
  case DFOPS_I8:
    return storeInteger<int8_t>(whole, tensor);
  case DFOPS_I16:
    return storeInteger<int16_t>(whole, tensor);
  case DFOPS_I32:
    return storeInteger<int32_t>(whole, tensor);
  case DFOPS_I64:
    return storeInteger<int64_t>(whole, tensor);
  case DFOPS_U8:
    return storeInteger<uint8_t>(whole, tensor);
  case DFOPS_U16:
    return storeInteger<uint16_t>(whole, tensor);
  case DFOPS_U32:
    return storeInteger<uint32_t>(whole, tensor);
  case DFOPS_U64:
    return storeInteger<uint64_t>(whole, tensor);
  case DFOPS_F32:
    return store(float(double(whole)), tensor);
  case DFOPS_F64:
    return store(double(whole), tensor);
  default:
    return false;
  }
}

bool Arguments::Loan::takeBuffer(nb::handle value, DLDataType layout,
                                 DLTensor &tensor) {
  if (!PyObject_CheckBuffer(value.ptr()))
    return false;
  if (survivingExit([&] {
        return PyObject_GetBuffer(value.ptr(), &buffer, PyBUF_RECORDS_RO);
      })) {
    buffer = {};
    if (!PyErr_ExceptionMatches(PyExc_Exception))
      throw nb::python_error();
    PyErr_Clear();
    return false;
  }
  bool fits = hasDType(buffer, layout);
  sizes.clear();
  if (fits && !PyBuffer_IsContiguous(&buffer, 'C')) {
    for (Py_ssize_t stride : std::span(buffer.strides, buffer.ndim)) {
      fits &= stride % buffer.itemsize == 0;
      sizes.push_back(stride / buffer.itemsize);
    }
  }
  if (!fits) {
    PyBuffer_Release(&buffer);
    return false;
  }
  tensor.data = buffer.buf;
  tensor.ndim = buffer.ndim;
  tensor.shape = buffer.shape;
  tensor.strides = sizes.empty() ? nullptr : sizes.data();
  return true;
}

/// The runtime refuses another dtype or device.
void Arguments::Loan::takeCapsule(DLTensor &tensor) {
  if (!nb::try_cast(converted, imported, /*convert=*/false))
    raiseError(DFOPS_INVALID_ARGUMENT,
               "a value's capsule holds no DLPack tensor, or was used before");
  nb::dlpack::dtype dtype = imported.dtype();
  tensor = {imported.data_handle(),
            {DLDeviceType(imported.device_type()), imported.device_id()},
            int(imported.ndim()),
            {dtype.code, dtype.bits, dtype.lanes},
            const_cast<int64_t *>(imported.shape_ptr()),
            const_cast<int64_t *>(imported.stride_ptr()),
            imported.byte_offset()};
}

void Arguments::Loan::takeStrings(DLTensor &tensor) {
  sizes.clear();
  for (nb::handle size : converted[0])
    sizes.push_back(nb::cast<int64_t>(size));
  for (nb::handle item : converted[1]) {
    auto text = nb::cast<nb::bytes>(item);
    strings.push_back({text.c_str(), int64_t(text.size())});
  }
  tensor.data = strings.data();
  tensor.ndim = int(sizes.size());
  tensor.shape = sizes.data();
}

void Arguments::Loan::takeConverted(nb::object value, int64_t dtype,
                                    DLTensor &tensor) {
  converted = std::move(value);
  if (dtype == DFOPS_STRING)
    return takeStrings(tensor);
  if (PyCapsule_CheckExact(converted.ptr()))
    return takeCapsule(tensor);
  // No buffer has bfloat16.
  if (!takeBuffer(converted,
                  dfopsGetDLDataType(dtype == DFOPS_BF16 ? DFOPS_U16 : dtype),
                  tensor))
    raiseError(DFOPS_INTERNAL, "a value was converted to the wrong layout");
}

Arguments::Arguments(const nb::tuple &values, std::span<const DfOpsType> types,
                     const char *kind, const char *name)
    : loans(types.size()), tensors(types.size()) {
  auto nameOwner = [&] { return kind + std::string(" \"") + name + "\""; };
  if (values.size() != types.size())
    raiseError(DFOPS_INVALID_ARGUMENT,
               nameOwner() + " takes " + std::to_string(types.size()) +
                   " values, not " + std::to_string(values.size()));
  for (size_t i = 0; i < types.size(); ++i) {
    nb::handle value = PyTuple_GetItem(values.ptr(), Py_ssize_t(i));
    int64_t dtype = types[i].dtype;
    DLTensor &tensor = tensors[i];
    tensor.device = {kDLCPU, 0};
    tensor.dtype = dfopsGetDLDataType(dtype);
    if (loans[i].takeNumber(value, dtype, tensor) ||
        loans[i].takeBuffer(value, tensor.dtype, tensor))
      continue;
    nb::str what = decode("value " + std::to_string(i) + " for " + nameOwner());
    loans[i].takeConverted(callHelper("convert", value, dtype, what), dtype,
                           tensor);
  }
}

Arguments::Arguments(Arguments &&) noexcept = default;
Arguments::~Arguments() = default;
