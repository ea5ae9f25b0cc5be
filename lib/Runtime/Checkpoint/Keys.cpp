//===- Keys.cpp - Where a checkpoint has a resource -----------------------===//

#include "Keys.h"

#include <array>

using namespace dfops::runtime;

static std::string escape(std::string_view name) {
  std::string text;
  for (char c : name) {
    if (c == '%')
      text += "%25";
    else if (c == '/')
      text += "%2F";
    else
      text += c;
  }
  return text;
}

bool dfops::runtime::isSaved(const DfOpsResource &spec) {
  return spec.kind != DFOPS_MUTEX && spec.kind != DFOPS_MONITOR &&
         !(spec.checkpointKey &&
           std::string_view(spec.checkpointKey) == DFOPS_UNSAVED_KEY) &&
         std::string_view(spec.name) != DFOPS_MODEL_FOLDER;
}

std::string dfops::runtime::getOwnKey(const DfOpsResource &spec) {
  constexpr std::array kKinds = {"variable", "mutex",  "barrier",
                                 "queue",    "table",  "accumulator",
                                 "staging",  "monitor"};
  static_assert(kKinds.size() == DFOPS_NUM_RESOURCE_KINDS);
  return std::string(kOwnKeys) + kKinds[spec.kind] +
         (spec.indexed ? "[]/" : "/") + escape(spec.container) + "/" +
         escape(spec.name);
}

std::vector<SharedKey>
dfops::runtime::getSharedKeys(const DfOpsResource &spec) {
  std::string key = spec.checkpointKey;
  if (key.empty() && spec.kind == DFOPS_VARIABLE && !*spec.container)
    key = spec.name;
  if (spec.indexed || key.empty() || key.starts_with(kOwnKeys))
    return {};
  if (spec.kind == DFOPS_VARIABLE)
    return {{"value", key}};
  if (spec.kind == DFOPS_TABLE)
    return {{"keys", key + "-keys"}, {"values", key + "-values"}};
  return {};
}
