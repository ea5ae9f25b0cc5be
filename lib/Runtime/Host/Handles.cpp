//===- Handles.cpp - The host's access to resources -----------------------===//

#include "DLPack.h"
#include "Session.h"

using namespace dfops::runtime;
using Use = Argument::Use;

static const auto *const kHost = reinterpret_cast<const DfOpsSite *>("<host>");

namespace {
template <typename Body>
DfOpsError *handleCall(const DfOpsHandle *handle, Body body) {
  return sessionCall(handle ? handle->session : nullptr, body);
}

/// A handle that is known to be of the right kind. It keeps its resource alive.
class Checked {
public:
  Checked(const DfOpsHandle *given,
          std::initializer_list<DfOpsResourceKind> kinds)
      : handle(require(given, "the handle")),
        spec(require(handle.resource, "the handle's resource")),
        types(spec.types, spec.numTypes), title(describe(spec)) {
    if (!std::ranges::count(kinds, spec.kind))
      raise(DFOPS_INVALID_ARGUMENT, title, " has no such operation");
    const auto &entry = *static_cast<const Registry::Entry *>(handle.entry);
    member = entry.getMember(handle.index);
    if (entry.guard)
      guardMember = entry.guard->getMember(handle.index);
  }

  template <typename Object>
  Object *get() const {
    return reinterpret_cast<Object *>(member.get());
  }

  /// Runs `body(task, deadline)`, under the guard if there is one.
  template <typename Body>
  DfOpsError *run(int64_t timeout, Body body) const {
    return handle.session->runTask(nullptr, [&](DfOpsTask *task) {
      auto *guard = reinterpret_cast<DfOpsMutex *>(guardMember.get());
      DfOpsValue deadline;
      DfOpsStatus status = dfopsDeadline(task, kHost, timeout, &deadline);
      if (!status && guard)
        status = dfopsMutexLock(task, kHost, guard, deadline.bits);
      if (status)
        return status;
      if (guard)
        std::atomic_ref(guard->lockedAt)
            .store(kHost, std::memory_order_relaxed);
      status = body(task, deadline.bits);
      dfopsMutexUnlock(guard);
      return status;
    });
  }

  /// As `run`, with `body(task, deadline, values)` giving results of these
  /// types.
  template <typename Body>
  DfOpsError *produce(int64_t timeout, std::vector<DfOpsType> resultTypes,
                      int64_t count, DLManagedTensor **outputs,
                      Body body) const {
    auto checked =
        requireArray(outputs, count, std::ssize(resultTypes), title, "results");
    Results results(std::move(resultTypes));
    DfOpsError *error = run(timeout, [&](DfOpsTask *task, int64_t deadline) {
      return body(task, deadline, results.getValues());
    });
    if (!error)
      results.exportTo(checked);
    return error;
  }

  std::string nameComponent(int64_t number) const {
    std::string text;
    append(text, "component ", number, " of ", title);
    return text;
  }

  const DfOpsHandle &handle;
  const DfOpsResource &spec;
  std::span<const DfOpsType> types;
  std::string title;
  Ref<DfOpsObject> member, guardMember;
};

/// The resource checks the shape of a batch.
DfOpsType batchOf(const DfOpsType &element) {
  return {element.dtype, DFOPS_UNKNOWN_SIZE, nullptr};
}

std::vector<DfOpsType> batchesOf(std::span<const DfOpsType> elements) {
  std::vector<DfOpsType> batches(elements.size());
  std::ranges::transform(elements, batches.begin(), batchOf);
  return batches;
}

void requireFlags(int64_t flags, int64_t allowed) {
  if (flags & ~allowed)
    raise(DFOPS_INVALID_ARGUMENT, "the flags ", flags, " are not valid here");
}

DfOpsError *enqueue(const DfOpsHandle *handle, int64_t timeout, int64_t count,
                    const DLTensor *components, bool isBatch) {
  Checked queue(handle, {DFOPS_QUEUE});
  requireArray(components, count, queue.spec.numTypes, queue.title,
               "components");
  std::vector<Argument> arguments;
  std::vector<DfOpsValue> values;
  arguments.reserve(count);
  for (int64_t i = 0; i < count; ++i) {
    const DfOpsType &type = queue.types[i];
    Use use = isBatch || hasStaticShape(type) ? Use::Borrowed : Use::Kept;
    values.push_back(arguments
                         .emplace_back(components[i],
                                       isBatch ? batchOf(type) : type, use,
                                       queue.nameComponent(i))
                         .getValue());
  }
  return queue.run(timeout, [&](DfOpsTask *task, int64_t deadline) {
    return (isBatch ? dfopsQueueEnqueueMany : dfopsQueueEnqueue)(
        task, kHost, queue.get<DfOpsQueue>(), deadline, values.data());
  });
}
} // namespace

DfOpsError *dfopsSessionFind(DfOpsSession *session, DfOpsResourceKind kind,
                             const char *container, const char *name,
                             const int64_t *index, DfOpsHandle *handle) {
  return sessionCall(session, [&] {
    DfOpsHandle &result = require(handle, "the place for the handle");
    if (unsigned(kind) >= DFOPS_NUM_RESOURCE_KINDS)
      raise(DFOPS_INVALID_ARGUMENT, "there is no kind of resource ", kind);
    DfOpsResource wanted = {};
    wanted.kind = kind;
    wanted.container = container && std::string_view(container) != "localhost"
                           ? container
                           : "";
    wanted.name = &require(name, "the name");
    wanted.indexed = index != nullptr;
    const Registry::Entry &entry =
        require(session, "the session").registry.find(wanted);
    if (session->process &&
        session->process->getPeers().isElsewhere(*entry.spec))
      raise(DFOPS_FAILED_PRECONDITION, describe(*entry.spec),
            " is in another process; reach it through a function");
    result = {session, entry.spec, &entry, index ? *index : 0};
    return nullptr;
  });
}

DfOpsError *dfopsHandleRead(const DfOpsHandle *handle, int64_t timeout,
                            DLManagedTensor **value) {
  return handleCall(handle, [&] {
    Checked variable(handle, {DFOPS_VARIABLE});
    auto *read =
        isNumber(variable.types[0]) ? dfopsScalarRead : dfopsVariableRead;
    return variable.produce(
        timeout, {variable.types[0]}, 1, value,
        [&](DfOpsTask *task, int64_t, DfOpsValue *values) {
          return read(task, kHost, variable.get<DfOpsVariable>(), values);
        });
  });
}

DfOpsError *dfopsHandleAssign(const DfOpsHandle *handle, int64_t timeout,
                              const DLTensor *value) {
  return handleCall(handle, [&] {
    Checked variable(handle, {DFOPS_VARIABLE});
    Argument argument(require(value, "the value"), variable.types[0], Use::Kept,
                      "the value for " + variable.title);
    DfOpsValue given = argument.getValue();
    return variable.run(timeout, [&](DfOpsTask *task, int64_t) {
      auto *object = variable.get<DfOpsVariable>();
      return isNumber(variable.types[0])
                 ? dfopsScalarAssign(task, kHost, object, &given)
                 : dfopsVariableAssign(task, kHost, object, given.tensor,
                                       false);
    });
  });
}

DfOpsError *dfopsHandleEnqueue(const DfOpsHandle *queue, int64_t timeout,
                               int64_t numComponents,
                               const DLTensor *components) {
  return handleCall(queue, [&] {
    return enqueue(queue, timeout, numComponents, components,
                   /*isBatch=*/false);
  });
}

DfOpsError *dfopsHandleEnqueueMany(const DfOpsHandle *queue, int64_t timeout,
                                   int64_t numComponents,
                                   const DLTensor *batches) {
  return handleCall(queue, [&] {
    return enqueue(queue, timeout, numComponents, batches, /*isBatch=*/true);
  });
}

DfOpsError *dfopsHandleDequeue(const DfOpsHandle *handle, int64_t timeout,
                               int64_t numComponents,
                               DLManagedTensor **components) {
  return handleCall(handle, [&] {
    Checked queue(handle, {DFOPS_QUEUE});
    return queue.produce(
        timeout, {queue.types.begin(), queue.types.end()}, numComponents,
        components, [&](DfOpsTask *task, int64_t deadline, DfOpsValue *values) {
          return dfopsQueueDequeue(task, kHost, queue.get<DfOpsQueue>(),
                                   deadline, values);
        });
  });
}

DfOpsError *dfopsHandleDequeueMany(const DfOpsHandle *handle, int64_t count,
                                   int64_t flags, int64_t timeout,
                                   int64_t numComponents,
                                   DLManagedTensor **batches) {
  return handleCall(handle, [&] {
    Checked queue(handle, {DFOPS_QUEUE});
    requireFlags(flags, DFOPS_ALLOW_SMALL_BATCH);
    if (!std::ranges::all_of(queue.types, hasStaticShape))
      raise(DFOPS_INVALID_ARGUMENT,
            "a batch needs components of static shape, unlike those of ",
            queue.title);
    return queue.produce(
        timeout, batchesOf(queue.types), numComponents, batches,
        [&](DfOpsTask *task, int64_t deadline, DfOpsValue *values) {
          return dfopsQueueDequeueMany(task, kHost, queue.get<DfOpsQueue>(),
                                       count, flags, deadline, values);
        });
  });
}

DfOpsError *dfopsHandleInsertMany(const DfOpsHandle *handle, int64_t component,
                                  const DLTensor *keys,
                                  const DLTensor *values) {
  return handleCall(handle, [&] {
    Checked barrier(handle, {DFOPS_BARRIER});
    if (component < 0 || component >= barrier.spec.numTypes - 1)
      raise(DFOPS_INVALID_ARGUMENT, barrier.title, " has no component ",
            component);
    Argument keyBatch(require(keys, "the tensor of keys"),
                      batchOf(barrier.types[0]), Use::Borrowed,
                      "the keys for " + barrier.title);
    Argument batch(require(values, "the tensor of values"),
                   batchOf(barrier.types[component + 1]), Use::Borrowed,
                   barrier.nameComponent(component));
    return barrier.run(-1, [&](DfOpsTask *task, int64_t) {
      return dfopsBarrierInsertMany(task, kHost, barrier.get<DfOpsBarrier>(),
                                    component, keyBatch.getTensor(),
                                    batch.getTensor());
    });
  });
}

DfOpsError *dfopsHandleTakeMany(const DfOpsHandle *handle, int64_t count,
                                int64_t flags, int64_t timeout,
                                int64_t numResults, DLManagedTensor **results) {
  return handleCall(handle, [&] {
    Checked barrier(handle, {DFOPS_BARRIER});
    requireFlags(flags, DFOPS_ALLOW_SMALL_BATCH | DFOPS_WAIT_FOR_INCOMPLETE);
    std::vector<DfOpsType> types = batchesOf(barrier.types);
    types.insert(types.begin(), batchOf({DFOPS_I64, 0, nullptr}));
    return barrier.produce(
        timeout, std::move(types), numResults, results,
        [&](DfOpsTask *task, int64_t deadline, DfOpsValue *values) {
          return dfopsBarrierTakeMany(task, kHost, barrier.get<DfOpsBarrier>(),
                                      count, flags, deadline, values);
        });
  });
}

DfOpsError *dfopsHandleClose(const DfOpsHandle *handle, int cancelPending,
                             int64_t timeout) {
  return handleCall(handle, [&] {
    Checked checked(handle, {DFOPS_QUEUE, DFOPS_BARRIER});
    return checked.run(timeout, [&](DfOpsTask *task, int64_t deadline) {
      return checked.spec.kind == DFOPS_QUEUE
                 ? dfopsQueueClose(task, kHost, checked.get<DfOpsQueue>(),
                                   cancelPending, deadline)
                 : dfopsBarrierClose(task, kHost, checked.get<DfOpsBarrier>(),
                                     cancelPending);
    });
  });
}

DfOpsError *dfopsHandleSize(const DfOpsHandle *handle, int64_t *size) {
  return handleCall(handle, [&] {
    Checked checked(handle, {DFOPS_QUEUE, DFOPS_BARRIER});
    require(size, "the place for the size") =
        checked.spec.kind == DFOPS_QUEUE
            ? dfopsQueueSize(checked.get<DfOpsQueue>())
            : dfopsBarrierReadySize(checked.get<DfOpsBarrier>());
    return nullptr;
  });
}

DfOpsError *dfopsHandleIncompleteSize(const DfOpsHandle *handle,
                                      int64_t *size) {
  return handleCall(handle, [&] {
    require(size, "the place for the size") = dfopsBarrierIncompleteSize(
        Checked(handle, {DFOPS_BARRIER}).get<DfOpsBarrier>());
    return nullptr;
  });
}
