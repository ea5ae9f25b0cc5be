//===- Session.cpp - Sessions, instances and handles ----------------------===//

#include "Calls.h"
#include "Tensors.h"

#include "DfOps/Runtime/Cluster.h"

using namespace dfops::python;

namespace {

class Session {
public:
  Session() {
    raiseIfSet(dfopsSessionCreate(&session));
    // For `Call`, which knows better when a wait can no longer end.
    dfopsSessionAttachHost(session);
  }
  Session(const Session &) = delete;
  ~Session() { dfopsSessionDestroy(session); }

  DfOpsSession *get() const { return session; }
  /// For any function of the C API that may take long.
  template <typename Body>
  void call(Body body) const {
    Call::make(session, body);
  }

  /// On another thread, since a pause is no call that can be interrupted.
  template <DfOpsError *(*transfer)(DfOpsSession *, const char *, int64_t)>
  void checkpoint(const nb::str &prefix, nb::handle timeout) const {
    std::string path = encode(prefix);
    int64_t limit = toInt64(timeout);
    std::unique_ptr<DfOpsError, decltype(&dfopsErrorDestroy)> error(
        nullptr, dfopsErrorDestroy);
    runStoppably([&] { error.reset(transfer(session, path.c_str(), limit)); },
                 [&] { dfopsSessionCancel(session); });
    raiseIfSet(error.release());
  }

  std::vector<Program> programs;

private:
  DfOpsSession *session = nullptr;
};

struct Instance {
  Instance(Session &session, const Program &program)
      : session(session), program(program) {
    session.programs.push_back(program);
    session.call([&] {
      DfOpsError *error =
          dfopsSessionLoad(session.get(), program.getModule(), &instance);
      const char *folder = program.getModelFolder();
      return error || !folder ? error
                              : dfopsInstanceStartModel(instance, folder);
    });
  }

  nb::list run(const nb::str &name, const nb::tuple &values) const {
    const DfOpsFunction &step = program.findStep(encode(name));
    Arguments arguments(values, {step.argumentTypes, size_t(step.numArguments)},
                        "step", step.name);
    Results results(step.numResults);
    session.call([&] {
      return dfopsInstanceCall(instance, step.name, arguments.size(),
                               arguments.data(), results.size(),
                               results.data());
    });
    return results.take();
  }

  const Session &session;
  Program program;
  DfOpsInstance *instance = nullptr;
};

/// Its methods are those of the C API, which checks the resource's kind.
class Handle {
public:
  Handle(const Session &session, int kind, const nb::str &container,
         const nb::str &name, nb::handle index)
      : session(session) {
    int64_t member = index.is_none() ? 0 : toInt64(index);
    raiseIfSet(dfopsSessionFind(session.get(), DfOpsResourceKind(kind),
                                encode(container).c_str(), encode(name).c_str(),
                                index.is_none() ? nullptr : &member, &handle));
  }

  nb::object read(nb::handle timeout) const {
    int64_t limit = toInt64(timeout);
    return receive(1, [&](Results &value) {
      return dfopsHandleRead(&handle, limit, value.data());
    })[0];
  }

  void assign(nb::handle value, nb::handle timeout) const {
    Arguments given = lend(nb::make_tuple(value), getTypes(), "variable");
    int64_t limit = toInt64(timeout);
    session.call(
        [&] { return dfopsHandleAssign(&handle, limit, given.data()); });
  }

  void enqueue(const nb::tuple &values, bool isBatch,
               nb::handle timeout) const {
    Arguments given = lend(values, getTypes(), "queue");
    int64_t limit = toInt64(timeout);
    session.call([&] {
      return (isBatch ? dfopsHandleEnqueueMany : dfopsHandleEnqueue)(
          &handle, limit, given.size(), given.data());
    });
  }

  nb::list dequeue(nb::handle timeout) const {
    int64_t limit = toInt64(timeout);
    return receive(getTypes().size(), [&](Results &values) {
      return dfopsHandleDequeue(&handle, limit, values.size(), values.data());
    });
  }

  nb::list dequeueMany(nb::handle count, bool allowSmallBatch,
                       nb::handle timeout) const {
    int64_t wanted = toInt64(count), limit = toInt64(timeout);
    int64_t flags = allowSmallBatch ? DFOPS_ALLOW_SMALL_BATCH : 0;
    return receive(getTypes().size(), [&](Results &batches) {
      return dfopsHandleDequeueMany(&handle, wanted, flags, limit,
                                    batches.size(), batches.data());
    });
  }

  void insertMany(nb::handle number, nb::handle keys, nb::handle values) const {
    int64_t component = toInt64(number);
    std::span<const DfOpsType> types = getTypes();
    if (component < 0 || component >= std::ssize(types) - 1)
      raiseError(DFOPS_INVALID_ARGUMENT,
                 std::string("barrier \"") + handle.resource->name +
                     "\" has no component " + std::to_string(component));
    Arguments given = lend(nb::make_tuple(keys, values),
                           {{types[0], types[component + 1]}}, "barrier");
    session.call([&] {
      return dfopsHandleInsertMany(&handle, component, given.data(),
                                   given.data() + 1);
    });
  }

  nb::list takeMany(nb::handle count, bool allowSmallBatch,
                    bool waitForIncomplete, nb::handle timeout) const {
    int64_t wanted = toInt64(count), limit = toInt64(timeout);
    int64_t flags = (allowSmallBatch ? DFOPS_ALLOW_SMALL_BATCH : 0) |
                    (waitForIncomplete ? DFOPS_WAIT_FOR_INCOMPLETE : 0);
    return receive(getTypes().size() + 1, [&](Results &batches) {
      return dfopsHandleTakeMany(&handle, wanted, flags, limit, batches.size(),
                                 batches.data());
    });
  }

  void close(bool cancelPending, nb::handle timeout) const {
    int64_t limit = toInt64(timeout);
    session.call(
        [&] { return dfopsHandleClose(&handle, cancelPending, limit); });
  }

  template <DfOpsError *(*measure)(const DfOpsHandle *, int64_t *)>
  int64_t count() const {
    int64_t size = 0;
    session.call([&] { return measure(&handle, &size); });
    return size;
  }

private:
  std::span<const DfOpsType> getTypes() const {
    return {handle.resource->types, size_t(handle.resource->numTypes)};
  }

  Arguments lend(const nb::tuple &values, std::span<const DfOpsType> types,
                 const char *kind) const {
    return {values, types, kind, handle.resource->name};
  }

  template <typename Body>
  nb::list receive(size_t count, Body body) const {
    Results results{int64_t(count)};
    session.call([&] { return body(results); });
    return results.take();
  }

  const Session &session;
  DfOpsHandle handle = {};
};

} // namespace

void dfops::python::bindSessions(nb::module_ &module) {
  module.attr("VARIABLE") = int(DFOPS_VARIABLE);
  module.attr("QUEUE") = int(DFOPS_QUEUE);
  module.attr("BARRIER") = int(DFOPS_BARRIER);

  // So that None is refused as any other wrong value is.
  auto any = nb::arg().none();
  nb::class_<Session>(module, "Session")
      .def(nb::init<>())
      .def("save", &Session::checkpoint<dfopsSessionSave>, nb::arg(), any)
      .def("restore", &Session::checkpoint<dfopsSessionRestore>, nb::arg(), any)
      .def("set_cluster",
           [](Session &self, const nb::str &cluster) {
             raiseIfSet(
                 dfopsSessionSetCluster(self.get(), encode(cluster).c_str()));
             // It only serves, so no thread of it can end a wait.
             if (!dfopsSessionIsFirstHost(self.get()))
               dfopsSessionDetachHost(self.get());
           })
      .def("is_first_host",
           [](Session &self) {
             return bool(dfopsSessionIsFirstHost(self.get()));
           })
      .def("serve",
           [](Session &self) {
             raiseIfSet(
                 withoutGil([&] { return dfopsSessionServe(self.get()); }));
           })
      .def("cancel", [](Session &self) { dfopsSessionCancel(self.get()); });

  nb::class_<Instance>(module, "Instance")
      .def(nb::init<Session &, const Program &>(), nb::keep_alive<1, 2>())
      .def("run", &Instance::run);

  nb::class_<Handle>(module, "Handle")
      .def(nb::init<const Session &, int, const nb::str &, const nb::str &,
                    nb::handle>(),
           nb::arg(), nb::arg(), nb::arg(), nb::arg(), any,
           nb::keep_alive<1, 2>())
      .def("read", &Handle::read, any)
      .def("assign", &Handle::assign, any, any)
      .def("enqueue", &Handle::enqueue, nb::arg(), nb::arg(), any)
      .def("dequeue", &Handle::dequeue, any)
      .def("dequeue_many", &Handle::dequeueMany, any, nb::arg(), any)
      .def("insert_many", &Handle::insertMany, any, any, any)
      .def("take_many", &Handle::takeMany, any, nb::arg(), nb::arg(), any)
      .def("close", &Handle::close, nb::arg(), any)
      .def("size", &Handle::count<dfopsHandleSize>)
      .def("incomplete_size", &Handle::count<dfopsHandleIncompleteSize>);
}
