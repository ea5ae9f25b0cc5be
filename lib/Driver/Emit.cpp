//===- Emit.cpp - Writing an object file and its header -------------------===//

#include "DfOps/Driver/Emit.h"

#include "DfOps/ExecutionEngine/Object.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace mlir::dfops;

/// Replaces the file only once all of it is written.
static llvm::Error writeFile(StringRef path, StringRef contents) {
  return llvm::writeToOutput(path, [&](raw_ostream &stream) {
    stream << contents;
    return llvm::Error::success();
  });
}

LogicalResult dfops::writeObjectAndHeader(ModuleOp module,
                                          const CompileOptions &options,
                                          StringRef path, StringRef cpu) {
  std::string prefix = toIdentifier(llvm::sys::path::stem(path));
  SmallString<0> header, object, headerPath(path);
  llvm::raw_svector_ostream headerStream(header), objectStream(object);
  if (failed(selectEntryPoints(module, options)))
    return failure();
  emitHeader(module, prefix, headerStream);
  CompileOptions forCpu = options;
  forCpu.lowering.vectorBits = getVectorBits(cpu);
  if (failed(lowerProgram(module, forCpu)) ||
      failed(emitObject(module, prefix, cpu, objectStream)))
    return failure();
  llvm::sys::path::replace_extension(headerPath, "h");
  llvm::Error error = writeFile(path, object);
  if (error || (error = writeFile(headerPath, header)))
    return emitError(UnknownLoc::get(module.getContext()),
                     llvm::toString(std::move(error)));
  return success();
}
