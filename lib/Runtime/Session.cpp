//===- Session.cpp - Running compiled modules from a host -----------------===//

#include "DfOps/Runtime/Session.h"

#include "Registry.h"
#include "Scheduler.h"

#include <cstring>
#include <list>

using namespace dfops::runtime;

struct DfOpsInstance {
  DfOpsSession &session;
  std::vector<void *> handles;
};

struct DfOpsSession {
  Registry registry;
  std::mutex lock;
  std::list<DfOpsInstance> instances;
  Scheduler scheduler;
};

namespace {

/// Sends errors to the host.
struct Reporter {
  template <typename... Parts>
  DfOpsStatus fail(DfOpsStatus code, const Parts &...parts) const {
    std::string text;
    append(text, parts...);
    sink(context, "", text.c_str());
    return code;
  }

  template <typename Body>
  DfOpsStatus guard(Body body) const noexcept {
    try {
      return body();
    } catch (const std::bad_alloc &) {
      return fail(DFOPS_RESOURCE_EXHAUSTED, "out of memory");
    }
  }

  DfOpsErrorSink sink;
  void *context;
};

DfOpsStatus call(DfOpsInstance &instance, const DfOpsFunction &function,
                 DfOpsTensor *const *arguments, DfOpsTensor **results,
                 Reporter reporter) {
  std::vector<DfOpsValue> inputs(function.numArguments),
      outputs(function.numResults);
  for (int64_t i = 0; i < function.numArguments; ++i) {
    const DfOpsType &type = function.argumentTypes[i];
    if (!fits(shapeOf(*arguments[i]), type))
      return reporter.fail(DFOPS_INVALID_ARGUMENT, "argument ", i, " of ",
                           quoted(function.name), " must have shape ",
                           shapeOf(type), ", not ", shapeOf(*arguments[i]));
    if (isNumber(type))
      std::memcpy(&inputs[i], arguments[i]->data, arguments[i]->elementSize);
    else
      inputs[i].tensor = arguments[i];
  }
  // Allocated now, so that nothing can fail once the function has had effects.
  std::vector<TensorRef> numbers(function.numResults);
  for (int64_t i = 0; i < function.numResults; ++i)
    if (isNumber(function.resultTypes[i]))
      numbers[i] = freeze(
          allocateTensor(dfopsElementSize(function.resultTypes[i].dtype), {}));

  Scheduler &scheduler = instance.session.scheduler;
  Task task(scheduler, instance.handles.data(), nullptr);
  task.bindToThread();
  scheduler.enter(task, nullptr);
  scheduler.finish(task, function.body(&task, inputs.data(), outputs.data()));
  if (task.outcome != DFOPS_OK) {
    reporter.sink(reporter.context, toString(task.error.site),
                  task.error.message.c_str());
    return task.error.code;
  }

  for (int64_t i = 0; i < function.numResults; ++i) {
    if (numbers[i])
      std::memcpy(numbers[i]->data, &outputs[i], numbers[i]->elementSize);
    results[i] = numbers[i] ? numbers[i].release() : outputs[i].tensor;
  }
  return DFOPS_OK;
}

} // namespace

DfOpsSession *dfopsSessionCreate() {
  try {
    return new DfOpsSession;
  } catch (const std::bad_alloc &) {
    return nullptr;
  }
}

void dfopsSessionDestroy(DfOpsSession *session) { delete session; }

void dfopsSessionAttachHost(DfOpsSession *session) {
  session->scheduler.addHosts(1);
}

void dfopsSessionDetachHost(DfOpsSession *session) {
  session->scheduler.addHosts(-1);
}

DfOpsStatus dfopsSessionLoad(DfOpsSession *session, const DfOpsModule *module,
                             DfOpsInstance **instance, DfOpsErrorSink onError,
                             void *context) {
  Reporter reporter{onError, context};
  return reporter.guard([&] {
    if (module->abiVersion != DFOPS_ABI_VERSION)
      return reporter.fail(DFOPS_FAILED_PRECONDITION,
                           "the module needs ABI version ", module->abiVersion,
                           " but the runtime has version ", DFOPS_ABI_VERSION);
    std::vector<void *> handles;
    for (const DfOpsResource &spec :
         std::span(module->resources, module->numResources))
      if (!handles.emplace_back(session->registry.resolve(spec)))
        return reporter.fail(DFOPS_INVALID_ARGUMENT, describe(spec),
                             " already exists with another type or capacity");
    std::lock_guard guard(session->lock);
    *instance = &session->instances.emplace_back(
        DfOpsInstance{*session, std::move(handles)});
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsInstanceCall(DfOpsInstance *instance,
                              const DfOpsFunction *function,
                              DfOpsTensor *const *arguments,
                              DfOpsTensor **results, DfOpsErrorSink onError,
                              void *context) {
  Reporter reporter{onError, context};
  return reporter.guard(
      [&] { return call(*instance, *function, arguments, results, reporter); });
}
