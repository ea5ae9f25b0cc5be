//===- OpRegistry.cpp - TensorFlow's definitions of its ops ---------------===//

#include "OpRegistry.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

#include <google/protobuf/util/json_util.h>

#include <mutex>

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

/// OpRegistry.jsonl, which test/Conformance/dump_registry.py writes.
static constexpr char kRegistry[] =
#include "OpRegistry.inc"
    ;

namespace {
/// Parsed on first use, since a graph needs few.
struct Entry {
  StringRef json;
  std::once_flag parsed;
  std::unique_ptr<tf::OpDef> definition;
};
} // namespace

const tf::OpDef *graph::findRegisteredOp(StringRef name) {
  static llvm::StringMap<Entry> entries = [] {
    llvm::StringMap<Entry> all;
    for (StringRef line : llvm::split(StringRef(kRegistry).trim(), '\n'))
      all[line.split(R"("name":")").second.split('"').first].json = line;
    return all;
  }();
  auto found = entries.find(name);
  if (found == entries.end())
    return nullptr;
  Entry &entry = found->second;
  std::call_once(entry.parsed, [&] {
    entry.definition = std::make_unique<tf::OpDef>();
    [[maybe_unused]] auto status = google::protobuf::util::JsonStringToMessage(
        entry.json.str(), entry.definition.get());
    assert(status.ok() && "each line of the registry is an OpDef");
  });
  return entry.definition.get();
}
