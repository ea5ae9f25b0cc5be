//===- Checkpoints.cpp - Checkpoints and models, for the host -------------===//

#include "Session.h"

#include <cstring>
#include <filesystem>

using namespace dfops::runtime;

DfOpsError *dfopsSessionSave(DfOpsSession *session, const char *prefix,
                             int64_t timeout) {
  return sessionCall(session, [&] {
    require(session, "the session")
        .checkpoints.save(&require(prefix, "the prefix"), timeout);
    return nullptr;
  });
}

DfOpsError *dfopsSessionRestore(DfOpsSession *session, const char *prefix,
                                int64_t timeout) {
  return sessionCall(session, [&] {
    require(session, "the session")
        .checkpoints.restore(&require(prefix, "the prefix"), timeout);
    return nullptr;
  });
}

/// Tells a model that has assets where they are.
static DfOpsError *assignFolder(DfOpsInstance &instance,
                                std::string_view folder) {
  const DfOpsModule &module = instance.module;
  if (std::ranges::none_of(std::span(module.resources, module.numResources),
                           [](const DfOpsResource &spec) {
                             return !std::strcmp(spec.name, DFOPS_MODEL_FOLDER);
                           }))
    return nullptr;
  DfOpsHandle variable;
  if (DfOpsError *error =
          dfopsSessionFind(&instance.session, DFOPS_VARIABLE, nullptr,
                           DFOPS_MODEL_FOLDER, nullptr, &variable))
    return error;
  DfOpsString text = toDfOpsString(folder);
  DLTensor value = {&text,   {kDLCPU, 0}, 0, dfopsGetDLDataType(DFOPS_STRING),
                    nullptr, nullptr,     0};
  return dfopsHandleAssign(&variable, -1, &value);
}

DfOpsError *dfopsInstanceStartModel(DfOpsInstance *instance,
                                    const char *folder) {
  return sessionCall(instance ? &instance->session : nullptr, [&] {
    DfOpsSession &session = require(instance, "the instance").session;
    // The first host sends the others their weights.
    if (session.process && !session.process->isFirst())
      return static_cast<DfOpsError *>(nullptr);
    std::error_code failure;
    std::string real =
        std::filesystem::canonical(&require(folder, "the folder"), failure);
    if (failure)
      raise(DFOPS_NOT_FOUND, "cannot open ", folder, ": ", failure.message());
    session.checkpoints.restoreModel(real);
    DfOpsError *error = assignFolder(*instance, real);
    if (!error && dfopsModuleFindFunction(&instance->module, DFOPS_MODEL_INIT))
      error =
          dfopsInstanceCall(instance, DFOPS_MODEL_INIT, 0, nullptr, 0, nullptr);
    return error;
  });
}
