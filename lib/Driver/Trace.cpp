//===- Trace.cpp - A timeline of a run ------------------------------------===//

#include "DfOps/Driver/Trace.h"

#include "DfOps/Driver/Describe.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::dfops;

Trace::Trace(raw_ostream &stream) : json(stream) {
  json.arrayBegin();
  for (auto [group, name] :
       {std::pair{kTasks, "tasks"}, {kMutexes, "mutexes"}, {kQueues, "queues"}})
    write("M", {group, 0}, "process_name", "name", name);
}

Trace::~Trace() { json.arrayEnd(); }

void Trace::write(StringRef phase, Track track, StringRef name, StringRef key,
                  llvm::json::Value value) {
  std::chrono::duration<double, std::micro> time =
      std::chrono::steady_clock::now() - age - start;
  json.object([&] {
    json.attribute("ph", phase);
    json.attribute("pid", int64_t(track.group));
    json.attribute("tid", track.id);
    json.attributeBegin("ts");
    json.rawValue(llvm::formatv("{0:f3}", time.count()).str());
    json.attributeEnd();
    if (!name.empty())
      json.attribute("name", toUnicode(name));
    if (key == "id") {
      json.attribute(key, value);
      json.attribute("cat", "message");
      json.attribute("bp", "e");
    } else if (!key.empty())
      json.attributeObject("args", [&] { json.attribute(key, value); });
  });
}

void Trace::begin(Track track, StringRef name, StringRef location) {
  write("B", track, name, "location", toUnicode(location));
}

Trace::Track Trace::getTrack(Group group, StringRef name) {
  // Perfetto takes a thread with the number of a process for its main one.
  auto [entry, isNew] = tracks.try_emplace(name, tracks.size() + (1 << 21));
  Track track{group, entry->second};
  if (isNew)
    write("M", track, "thread_name", "name", toUnicode(name));
  return track;
}

Trace::Track Trace::getTask(const DfOpsEvent &event, StringRef name) {
  if (StringRef host = toStringRef(event.subject);
      event.kind == DFOPS_EVENT_TASK_BEGIN && !host.empty()) {
    auto [entry, isNew] =
        hosts.try_emplace(host, Group(kQueues + 1 + hosts.size()));
    if (isNew)
      write("M", {entry->second, 0}, "process_name", "name", toUnicode(host));
    hostOfTask[event.task] = entry->second;
  }
  return getTrack(hostOfTask.lookup_or(event.task, kTasks), name);
}

void Trace::endKernel(Track task) {
  if (inKernel.erase(task.id))
    write("E", task, "");
}

void Trace::record(const DfOpsEvent &event) {
  std::lock_guard guard(lock);
  std::string taskName = nameTask(event.task);
  age = std::chrono::nanoseconds(event.age);
  Track task = getTask(event, taskName);
  StringRef subject = toStringRef(event.subject);
  // One that fails does not report its end.
  if (event.kind != DFOPS_EVENT_UNLOCKED)
    endKernel(task);
  switch (event.kind) {
  case DFOPS_EVENT_TASK_BEGIN:
    return begin(task, taskName, event.location);
  case DFOPS_EVENT_WAIT_BEGIN:
    return begin(task, ("waits " + toStringRef(event.action) + subject).str(),
                 event.location);
  case DFOPS_EVENT_KERNEL_BEGIN:
    inKernel.insert(task.id);
    return begin(task, "kernel", event.location);
  case DFOPS_EVENT_TASK_END:
  case DFOPS_EVENT_WAIT_END:
    return write("E", task, "");
  case DFOPS_EVENT_LOCKED:
    return begin(getTrack(kMutexes, subject), "held by " + taskName,
                 event.location);
  case DFOPS_EVENT_UNLOCKED:
    return write("E", getTrack(kMutexes, subject), "");
  case DFOPS_EVENT_DEPTH:
    return write("C", {kQueues, 0}, subject, "depth", event.value);
  case DFOPS_EVENT_SEND:
  case DFOPS_EVENT_RECEIVE:
    return write(event.kind == DFOPS_EVENT_SEND ? "s" : "f", task,
                 event.value % 2 ? "reply" : "request", "id", event.value);
  case DFOPS_EVENT_STEP:
  case DFOPS_EVENT_KERNEL_END:
    return;
  }
}
