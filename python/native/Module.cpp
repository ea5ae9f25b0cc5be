//===- Module.cpp - The module, and its text and errors -------------------===//

#include "Bindings.h"

#include <unistd.h>

using namespace dfops;
using namespace dfops::python;

/// Its reference is never given back, so that it outlasts every thread.
static nb::handle helpers;

nb::object python::getHelper(const char *name) { return helpers[name]; }

std::string python::encode(const nb::str &name) {
  Py_ssize_t size = 0;
  std::string text;
  if (const char *data = PyUnicode_AsUTF8AndSize(name.ptr(), &size)) {
    text.assign(data, size);
  } else {
    PyErr_Clear();
    auto bytes =
        nb::cast<nb::bytes>(name.attr("encode")("utf-8", "surrogateescape"));
    text.assign(bytes.c_str(), bytes.size());
  }
  if (text.find('\0') != std::string::npos)
    raiseError(DFOPS_INVALID_ARGUMENT,
               nb::repr(name).c_str() + std::string(" has a null character"));
  return text;
}

std::vector<std::string> python::encode(const nb::list &names) {
  std::vector<std::string> texts;
  for (nb::handle name : names) {
    if (!nb::isinstance<nb::str>(name))
      nb::raise_type_error("%s is not a string", nb::repr(name).c_str());
    texts.push_back(encode(nb::borrow<nb::str>(name)));
  }
  return texts;
}

static nb::str decodeWith(const char *errors, std::string_view text) {
  PyObject *decoded =
      PyUnicode_DecodeUTF8(text.data(), Py_ssize_t(text.size()), errors);
  if (!decoded)
    throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

nb::str python::decode(std::string_view text) {
  return decodeWith("replace", text);
}

nb::str python::decodeName(std::string_view name) {
  return decodeWith("surrogateescape", name);
}

nb::object python::createError(DfOpsStatus code, std::string_view message,
                               std::string_view location) {
  return callHelper("create_error", int(code), decode(message),
                    decode(location));
}

void python::raiseError(DfOpsStatus code, std::string_view message,
                        std::string_view location) {
  nb::object error = createError(code, message, location);
  PyErr_SetObject(error.type().ptr(), error.ptr());
  throw nb::python_error();
}

void python::raiseIfSet(DfOpsError *error) {
  if (!error)
    return;
  std::unique_ptr<DfOpsError, decltype(&dfopsErrorDestroy)> owner(
      error, dfopsErrorDestroy);
  raiseError(dfopsErrorCode(error), dfopsErrorMessage(error),
             dfopsErrorLocation(error));
}

int64_t python::toInt64(nb::handle number) {
  int64_t value = PyLong_AsLongLong(number.ptr());
  if (value != -1 || !PyErr_Occurred())
    return value;
  if (!PyErr_ExceptionMatches(PyExc_Exception))
    throw nb::python_error();
  PyErr_Clear();
  raiseError(DFOPS_INVALID_ARGUMENT,
             nb::repr(number).c_str() +
                 std::string(" is not a 64-bit integer"));
}

void python::sleepForEver() {
  while (true)
    pause();
}

NB_MODULE(_native, module) {
  // A daemon thread keeps its objects past the end of the interpreter.
  nb::set_leak_warnings(false);
  helpers = nb::dict().release();
  module.attr("helpers") = helpers;
  bindCalls(module);
  bindTensors(module);
  bindCompiler(module);
  bindSessions(module);
  bindJobs(module);
}
