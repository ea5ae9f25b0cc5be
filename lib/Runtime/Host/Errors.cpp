//===- Errors.cpp - Errors on their way to the host -----------------------===//

#include "Errors.h"

using namespace dfops::runtime;

// The message fits a string's inline buffer.
static DfOpsError outOfMemory{DFOPS_RESOURCE_EXHAUSTED, "", "out of memory"};

DfOpsError *dfops::runtime::getOutOfMemoryError() { return &outOfMemory; }

DfOpsError *dfopsErrorCreate(DfOpsStatus code, const char *location,
                             const char *message) {
  try {
    return new DfOpsError{code, location ? location : "",
                          message ? message : ""};
  } catch (const std::bad_alloc &) {
    return getOutOfMemoryError();
  }
}

DfOpsStatus dfopsErrorCode(const DfOpsError *error) {
  return error ? error->code : DFOPS_OK;
}

const char *dfopsErrorLocation(const DfOpsError *error) {
  return error ? error->location.c_str() : "";
}

const char *dfopsErrorMessage(const DfOpsError *error) {
  return error ? error->message.c_str() : "";
}

void dfopsErrorDestroy(DfOpsError *error) {
  if (error != getOutOfMemoryError())
    delete error;
}
