//===- Bindings.h - What the parts of `dfops._native` share ---------------===//

#ifndef DFOPS_PYTHON_NATIVE_BINDINGS_H
#define DFOPS_PYTHON_NATIVE_BINDINGS_H

#include <nanobind/nanobind.h>

#include "dfops-c/Compiler.h"

#include <cxxabi.h>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace dfops::python {

namespace nb = nanobind;

void bindCalls(nb::module_ &module);
void bindCompiler(nb::module_ &module);
void bindJobs(nb::module_ &module);
void bindSessions(nb::module_ &module);
void bindTensors(nb::module_ &module);

/// Shared with the sessions that load it.
struct Program {
  std::shared_ptr<DfOpsProgram> code;

  const DfOpsModule *getModule() const {
    return dfopsProgramModule(code.get());
  }
  /// Null if it is no SavedModel.
  const char *getModelFolder() const {
    return dfopsProgramModelFolder(code.get());
  }
  /// Raises `NotFoundError` if there is none.
  const DfOpsFunction &findStep(const std::string &name) const;
};

//===----------------------------------------------------------------------===//
// Text and errors
//===----------------------------------------------------------------------===//

/// A name or a path, which may have any bytes but a null.
std::string encode(const nb::str &name);
std::vector<std::string> encode(const nb::list &names);
nb::str decode(std::string_view text);
/// Undoes `encode`.
nb::str decodeName(std::string_view name);

/// An instance of the subclass of `dfops.Error` for the code.
nb::object createError(DfOpsStatus code, std::string_view message,
                       std::string_view location = "");
[[noreturn]] void raiseError(DfOpsStatus code, std::string_view message,
                             std::string_view location = "");
/// Takes over what a function of the C API returned.
void raiseIfSet(DfOpsError *error);

int64_t toInt64(nb::handle number);

//===----------------------------------------------------------------------===//
// The GIL
//===----------------------------------------------------------------------===//

[[noreturn]] void sleepForEver();

/// Runs code that may take the GIL. At exit, Python ends a daemon thread there
/// by unwinding it, which aborts in C++, so the thread is left asleep instead.
template <typename Body>
[[gnu::noinline]] decltype(auto) survivingExit(Body body) {
  try {
    return body();
  } catch (abi::__forced_unwind &) {
    sleepForEver();
  }
}

/// As `nb::gil_scoped_release`, but safe on a daemon thread.
class WithoutGil {
public:
  WithoutGil() : state(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil &) = delete;
  ~WithoutGil() { acquire(); }

  /// Holds the GIL while `body`, which must not throw, runs.
  template <typename Body>
  void withGil(Body body) {
    acquire();
    survivingExit(body);
    PyEval_SaveThread();
  }

private:
  void acquire() {
    survivingExit([&] { PyEval_RestoreThread(state); });
  }

  PyThreadState *state;
};

template <typename Body>
decltype(auto) withoutGil(Body body) {
  WithoutGil released;
  return body();
}

/// What the package has put in `_native.helpers`. An import would fail at exit.
nb::object getHelper(const char *name);

template <typename... Arguments>
nb::object callHelper(const char *name, Arguments &&...arguments) {
  return survivingExit(
      [&] { return getHelper(name)(std::forward<Arguments>(arguments)...); });
}

} // namespace dfops::python

#endif // DFOPS_PYTHON_NATIVE_BINDINGS_H
