//===- Errors.h - Errors on their way to the host -------------------------===//

#ifndef DFOPS_LIB_RUNTIME_HOST_ERRORS_H
#define DFOPS_LIB_RUNTIME_HOST_ERRORS_H

#include "../Support/Failure.h"

#include "DfOps/Runtime/Session.h"

#include <stdexcept>

struct DfOpsError {
  DfOpsStatus code;
  std::string location, message;
};

namespace dfops::runtime {

/// Needs no memory, and is never freed.
DfOpsError *getOutOfMemoryError();

/// Runs the body of a function of the host's API. No exception leaves it.
template <typename Body>
DfOpsError *hostCall(Body body) noexcept {
  try {
    return body();
  } catch (const Failure &failure) {
    return dfopsErrorCreate(failure.code, "", failure.message.c_str());
  } catch (const std::bad_alloc &) {
    return getOutOfMemoryError();
  } catch (const std::length_error &) {
    return getOutOfMemoryError();
  }
}

template <typename T>
T &require(T *pointer, std::string_view what) {
  if (!pointer)
    raise(DFOPS_INVALID_ARGUMENT, what, " is null");
  return *pointer;
}

/// The caller's array, which must have the `expected` number of `what`.
template <typename T>
std::span<T> requireArray(T *array, int64_t count, int64_t expected,
                          std::string_view owner, std::string_view what) {
  if (count != expected)
    raise(DFOPS_INVALID_ARGUMENT, "the number of ", what, " of ", owner, " is ",
          expected, ", not ", count);
  if (count > 0 && !array)
    raise(DFOPS_INVALID_ARGUMENT, "the array of ", what, " of ", owner,
          " is null");
  return {array, size_t(count)};
}

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_HOST_ERRORS_H
