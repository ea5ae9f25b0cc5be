//===- Session.cpp - Sessions, and calls from the host --------------------===//

#include "Session.h"

#include "../Debug/Explorer.h"
#include "../Support/LargeBlocks.h"
#include "DLPack.h"

#include "DfOps/Runtime/Cluster.h"
#include "DfOps/Runtime/Interrupt.h"

using namespace dfops::runtime;

DfOpsError *DfOpsSession::report(const Task &finished) {
  if (finished.outcome == DFOPS_OK)
    return nullptr;
  if (finished.outcome == DFOPS_UNWINDING)
    return dfopsErrorCreate(DFOPS_CANCELLED, "", "the host cancelled the call");
  return dfopsErrorCreate(finished.error.code, toString(finished.error.site),
                          finished.error.message.c_str());
}

DfOpsError *dfopsSessionCreate(DfOpsSession **session) {
  return hostCall([&] {
    DfOpsSession *&result = require(session, "the place for the session");
    result = new DfOpsSession;
    return nullptr;
  });
}

static bool isUsable(const DfOpsSession *session) {
  return session && !session->isInherited();
}

void dfopsSessionDestroy(DfOpsSession *session) {
  if (!isUsable(session))
    return;
  if (session->process)
    session->process->stop();
  withdrawInstances(*session);
  delete session;
  LargeBlocks::trim();
}

void dfopsSessionAttachHost(DfOpsSession *session) {
  if (isUsable(session))
    session->scheduler.addHosts(1);
}

void dfopsSessionDetachHost(DfOpsSession *session) {
  if (isUsable(session))
    session->scheduler.addHosts(-1);
}

void dfopsSessionCancel(DfOpsSession *session) {
  if (isUsable(session))
    session->scheduler.cancelAll();
}

void dfopsSessionInterrupt(DfOpsSession *session,
                           DfOpsInterruptHandler handler) {
  if (isUsable(session) && handler)
    session->scheduler.interruptAll(handler);
}

int64_t dfopsSessionCountStalledCalls(DfOpsSession *session) {
  return isUsable(session) ? session->scheduler.countStalledCalls() : 0;
}

void dfopsSessionObserve(DfOpsSession *session, DfOpsObserver observer,
                         void *context) {
  if (!isUsable(session))
    return;
  session->events.callback = observer;
  session->events.context = context;
  if (observer)
    session->scheduler.addObserver(session->events);
  else
    session->scheduler.removeObserver(session->events);
}

void dfopsSessionRedirectPrint(DfOpsSession *session, DfOpsTextSink sink,
                               void *context) {
  if (isUsable(session))
    session->printer = {sink, context};
}

DfOpsError *dfopsSessionSchedule(DfOpsSession *session, uint64_t seed) {
  return sessionCall(session, [&] {
    Scheduler &scheduler = require(session, "the session").scheduler;
    session->setPacer(std::make_unique<Explorer>(scheduler, seed));
    return nullptr;
  });
}

DfOpsError *dfopsSessionLoad(DfOpsSession *session, const DfOpsModule *module,
                             DfOpsInstance **instance) {
  return sessionCall(session, [&] {
    DfOpsInstance *&result = require(instance, "the place for the instance");
    if (require(module, "the module").abiVersion != DFOPS_ABI_VERSION)
      raise(DFOPS_FAILED_PRECONDITION, "the module needs ABI version ",
            module->abiVersion, " but the runtime has version ",
            DFOPS_ABI_VERSION);
    // Made first, since nothing may fail once the session refers to the module.
    std::list<DfOpsInstance> loaded = {
        {require(session, "the session"), *module, {}}};
    session->gpus.prepare(*module);
    if (session->jobs || module->numJobs > 0)
      joinCluster(loaded.front());
    else
      loaded.front().handles = session->checkpoints.resolve(*module);
    result = &loaded.front();
    publishInstance(*result);
    std::lock_guard guard(session->lock);
    session->instances.splice(session->instances.end(), loaded);
    return nullptr;
  });
}

const DfOpsFunction *dfopsModuleFindFunction(const DfOpsModule *module,
                                             const char *name) {
  if (!module || !name)
    return nullptr;
  for (const DfOpsFunction &function :
       std::span(module->functions, module->numFunctions))
    if (std::string_view(name) == function.name)
      return &function;
  return nullptr;
}

static DfOpsError *call(DfOpsInstance &instance, const DfOpsFunction &function,
                        std::span<const DLTensor> given,
                        std::span<DLManagedTensor *> outputs) {
  std::vector<Argument> arguments;
  std::vector<DfOpsValue> values;
  arguments.reserve(given.size());
  std::string what;
  for (int64_t i = 0; i < std::ssize(given); ++i) {
    const DfOpsType &type = function.argumentTypes[i];
    what.clear();
    append(what, "argument ", i, " of ", quoted(function.name));
    // Generated code counts references to a tensor of unknown rank, and a GPU
    // keeps its copy only of one that is counted.
    auto use = type.rank == DFOPS_UNKNOWN_SIZE || instance.module.numGpus
                   ? Argument::Use::Kept
                   : Argument::Use::Borrowed;
    values.push_back(
        arguments.emplace_back(given[i], type, use, what).getValue());
  }
  Results results(
      {function.resultTypes, function.resultTypes + function.numResults});
  DfOpsStatus ofBody = DFOPS_OK;
  DfOpsError *error = instance.session.runTask(&instance, [&](DfOpsTask *task) {
    return ofBody = function.body(task, values.data(), results.getValues());
  });
  if (ofBody != DFOPS_OK)
    return error;
  results.exportTo(outputs);
  // Then a detached task has failed.
  if (error)
    for (DLManagedTensor *&output : outputs) {
      output->deleter(output);
      output = nullptr;
    }
  return error;
}

DfOpsError *dfopsInstanceCall(DfOpsInstance *instance, const char *name,
                              int64_t numArguments, const DLTensor *arguments,
                              int64_t numResults, DLManagedTensor **results) {
  return sessionCall(instance ? &instance->session : nullptr, [&] {
    std::string title = quoted(&require(name, "the function's name"));
    const DfOpsFunction *function = dfopsModuleFindFunction(
        &require(instance, "the instance").module, name);
    if (!function)
      raise(DFOPS_NOT_FOUND, "the module has no public function ", title,
            " that takes and returns only values");
    if (!dfopsSessionIsFirstHost(&instance->session))
      raise(DFOPS_FAILED_PRECONDITION,
            "calls start on the first host; the others only serve");
    return call(*instance, *function,
                requireArray(arguments, numArguments, function->numArguments,
                             title, "arguments"),
                requireArray(results, numResults, function->numResults, title,
                             "results"));
  });
}
