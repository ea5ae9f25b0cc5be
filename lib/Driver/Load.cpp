//===- Load.cpp - From a file to a module ---------------------------------===//

#include "DfOps/Driver/Load.h"

#include "DfOps/Dialect/DfOps/Attributes.h"
#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/thread.h"

using namespace mlir;
using namespace mlir::dfops;
using llvm::createStringError;
namespace fs = llvm::sys::fs;

/// Protobuf's own limit, and that of the offsets in LLVM's diagnostics.
static constexpr uint64_t kMaxSourceBytes = INT32_MAX;
/// MLIR's parser and most passes recurse once for each level.
static constexpr int kMaxNesting = 2000;

static llvm::Error refuseSize(StringRef name) {
  return createStringError(name + " exceeds the limit of 2 GiB for a program");
}

/// Whether the `<` between the two opens an `array<index>`.
static bool opensIndexArray(StringRef before, StringRef after) {
  before = before.rtrim();
  return after.ltrim().starts_with("index") && before.consume_back("array") &&
         !before.ends_with(".") && !before.ends_with("_");
}

/// Where MLIR's parser would crash on a text, and why.
static std::optional<std::pair<size_t, std::string>>
findParserTrap(StringRef text) {
  int depth = 0, signs = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    StringRef rest = text.substr(i);
    char c = text[i];
    signs = c == '-' ? signs + 1 : llvm::isSpace(c) ? signs : 0;
    if (rest.starts_with("//"))
      i += std::min(rest.find_first_of("\r\n"), rest.size());
    else if (rest.starts_with("->") || rest.starts_with("<=") ||
             rest.starts_with(">="))
      ++i;
    else if (c == '"')
      for (++i; i < text.size() && text[i] != '"'; ++i)
        i += text[i] == '\\';
    else if (c == '<' && opensIndexArray(text.take_front(i), rest.drop_front()))
      return {{i, "an array attribute cannot hold 'index'; use 'i64'"}};
    else if (c == '(' || c == '[' || c == '{' || c == '<')
      ++depth;
    else if (c == ')' || c == ']' || c == '}' || c == '>')
      depth = std::max(depth - 1, 0);
    if (depth + signs > kMaxNesting)
      return {{i, "nesting exceeds the limit of " +
                      std::to_string(kMaxNesting) + " levels"}};
  }
  return std::nullopt;
}

/// Bytecode has no brackets to count.
static LogicalResult checkRegionNesting(Operation *root) {
  SmallVector<std::pair<Operation *, int>> pending = {{root, 0}};
  while (!pending.empty()) {
    auto [op, depth] = pending.pop_back_val();
    if (depth > kMaxNesting)
      return emitError(op->getLoc())
             << "nesting exceeds the limit of " << kMaxNesting << " levels";
    for (Region &region : op->getRegions())
      for (Operation &inner : region.getOps())
        if (inner.getNumRegions() > 0)
          pending.emplace_back(&inner, depth + 1);
  }
  return success();
}

llvm::Expected<Source> dfops::prepareSource(Source source) {
  StringRef name = source->getBufferIdentifier(), text = source->getBuffer();
  if (text.size() > kMaxSourceBytes)
    return refuseSize(name);
  bool hasMark = text.consume_front("\xEF\xBB\xBF");
  if (!isGraphFile(name) && !isBytecode(*source))
    if (auto trap = findParserTrap(text))
      return createStringError(
          "line " + Twine(text.take_front(trap->first).count('\n') + 1) +
          " of " + name + ": " + trap->second);
  return hasMark ? llvm::MemoryBuffer::getMemBufferCopy(text, name)
                 : std::move(source);
}

llvm::Expected<Source> dfops::readSource(StringRef path) {
  if (fs::is_directory(path)) {
    for (const char *name : {"saved_model.pb", "saved_model.pbtxt"}) {
      SmallString<0> file(path);
      llvm::sys::path::append(file, name);
      if (fs::is_regular_file(file))
        return readSource(file);
    }
    return createStringError("cannot read " + path +
                             ": it is a directory with no saved_model.pb");
  }
  if (uint64_t size = 0; !fs::file_size(path, size) && size > kMaxSourceBytes)
    return refuseSize(path);
  llvm::ErrorOr<Source> file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file)
    return createStringError("cannot read " + path + ": " +
                             file.getError().message());
  return prepareSource(std::move(*file));
}

OwningOpRef<ModuleOp> dfops::parseProgram(Source source,
                                          const GraphImportOptions &options,
                                          llvm::SourceMgr &sources,
                                          MLIRContext *context) {
  if (isGraphFile(source->getBufferIdentifier()))
    return importGraphDef(*source, options, context);
  sources.AddNewSourceBuffer(std::move(source), SMLoc());
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(sources, context);
  return module && succeeded(checkRegionNesting(*module)) ? std::move(module)
                                                          : nullptr;
}

std::string dfops::getModelFolder(ModuleOp module) {
  auto folder = module->getAttrOfType<StringAttr>(kSavedModelAttr);
  return folder ? folder.str() : "";
}

void dfops::expectRestore(ModuleOp module) {
  module.walk([](HandleOpInterface handle) {
    if (!handle->hasAttr(kCheckpointKeyAttr))
      handle->setAttr(kCheckpointKeyAttr, StringAttr::get(handle.getContext()));
  });
}

void dfops::runOnLargeStack(function_ref<void()> work) {
  constexpr unsigned kStackBytes = 256U << 20;
  llvm::thread(std::optional(kStackBytes), work).join();
}
