//===- Failure.h - Errors that cross C++ frames ---------------------------===//

#ifndef DFOPS_LIB_RUNTIME_SUPPORT_FAILURE_H
#define DFOPS_LIB_RUNTIME_SUPPORT_FAILURE_H

#include "Format.h"

namespace dfops::runtime {

/// Is thrown only off the fast paths, and never leaves the library.
struct Failure {
  DfOpsStatus code;
  std::string message;
};

template <typename... Parts>
[[noreturn, gnu::cold]] void raise(DfOpsStatus code, const Parts &...parts) {
  Failure failure{code, {}};
  append(failure.message, parts...);
  throw failure;
}

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_SUPPORT_FAILURE_H
