//===- Events.h - What the host has asked to be told ----------------------===//

#ifndef DFOPS_LIB_RUNTIME_DEBUG_EVENTS_H
#define DFOPS_LIB_RUNTIME_DEBUG_EVENTS_H

#include "../Tasks/Observer.h"

#include <set>
#include <string>

namespace dfops::runtime {

/// Hands events to a callback of the host.
class EventForwarder final : public Observer {
public:
  EventForwarder() : Observer(Wants::Events) {}

  DfOpsStatus receive(const DfOpsEvent &event) noexcept override;

  DfOpsObserver callback = nullptr;
  void *context = nullptr;

private:
  DfOpsString keep(DfOpsString subject) noexcept;

  std::mutex lock;
  /// The host may keep an event's text, and a resource with an index be freed.
  std::set<std::string, std::less<>> indexedSubjects;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_DEBUG_EVENTS_H
