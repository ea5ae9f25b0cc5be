//===- Hooks.h - What the host has asked to be told -----------------------===//

#ifndef DFOPS_RUNTIME_HOOKS_H
#define DFOPS_RUNTIME_HOOKS_H

#include "DfOps/Runtime/Observe.h"

#include <string_view>

namespace dfops::runtime {

inline DfOpsString toDfOpsString(std::string_view text) {
  return {text.begin(), int64_t(text.size())};
}

struct Hooks {
  /// The test is all that an event costs when nobody observes.
  DfOpsStatus notify(DfOpsEventKind kind, int64_t task, const DfOpsSite *site,
                     std::string_view action = "",
                     std::string_view subject = "", int64_t value = 0) const {
    if (!observer) [[likely]]
      return DFOPS_OK;
    DfOpsEvent event{kind,
                     task,
                     site ? reinterpret_cast<const char *>(site) : "",
                     toDfOpsString(action),
                     toDfOpsString(subject),
                     value};
    return observer(observerContext, &event);
  }

  DfOpsObserver observer = nullptr;
  void *observerContext = nullptr;
  DfOpsTextSink printer = nullptr;
  void *printerContext = nullptr;
};

} // namespace dfops::runtime

#endif // DFOPS_RUNTIME_HOOKS_H
