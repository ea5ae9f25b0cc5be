//===- Events.cpp - What the host has asked to be told --------------------===//

#include "Events.h"

#include "../Resources/Family.h"
#include "../Tasks/Scheduler.h"

using namespace dfops::runtime;

DfOpsString EventForwarder::keep(DfOpsString subject) noexcept {
  std::string_view text(subject.data, subject.size);
  if (!Family::isFleeting(text) && !text.starts_with(kNamelessPrefix))
    return subject;
  std::lock_guard guard(lock);
  try {
    auto kept = indexedSubjects.find(text);
    return toDfOpsString(kept != indexedSubjects.end()
                             ? *kept
                             : *indexedSubjects.emplace(text).first);
  } catch (const std::bad_alloc &) {
    return toDfOpsString("a resource");
  }
}

DfOpsStatus EventForwarder::receive(const DfOpsEvent &event) noexcept {
  DfOpsEvent lasting = event;
  lasting.subject = keep(event.subject);
  return callback(context, &lasting);
}

DfOpsStatus dfopsStep(DfOpsTask *task, const DfOpsSite *site, const char *name,
                      void *subject, int64_t kind) {
  return guarded(task, site, [&](Call call) {
    Scheduler &scheduler = call.task.scheduler;
    scheduler.step(call.task, subject, DfOpsStepKind(kind));
    DfOpsStatus injected =
        *name ? scheduler.notify(DFOPS_EVENT_STEP, call.task.number, site, name)
              : DFOPS_OK;
    return injected ? call.fail(injected, "the observer failed ", name)
                    : DFOPS_OK;
  });
}

void dfopsKernelBegin(DfOpsTask *task, const DfOpsSite *site) {
  Task::from(task).scheduler.notify(DFOPS_EVENT_KERNEL_BEGIN,
                                    Task::from(task).number, site);
}

void dfopsKernelEnd(DfOpsTask *task, const DfOpsSite *site) {
  Task::from(task).scheduler.notify(DFOPS_EVENT_KERNEL_END,
                                    Task::from(task).number, site);
}
