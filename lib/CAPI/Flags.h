//===- Flags.h - The flags that the C API takes ---------------------------===//

#ifndef DFOPS_LIB_CAPI_FLAGS_H
#define DFOPS_LIB_CAPI_FLAGS_H

#include "DfOps/Driver/Compile.h"
#include "DfOps/Import/GraphDef.h"

#include "llvm/ADT/StringExtras.h"

namespace mlir::dfops {

struct Flags {
  bool parse(StringRef flag) {
    if (flag.consume_front("--step="))
      import.steps.push_back(compile.entryPoints.emplace_back(flag));
    else if (flag.consume_front("--feed="))
      import.feeds[flag.str()];
    else if (flag.consume_front("--tags="))
      for (StringRef tag : llvm::split(flag, ','))
        import.tags.emplace_back(tag);
    else if (flag.consume_front("--shared-libs="))
      for (StringRef path : llvm::split(flag, ','))
        compile.sharedLibraries.emplace_back(path);
    else if (flag.consume_front("--concurrent="))
      compile.concurrent.emplace_back(flag);
    else if (flag == "--calls-in-turn")
      compile.callsOverlap = false;
    else if (flag == "--werror")
      compile.warningsAreErrors = true;
    else if (flag == "--no-cache")
      compile.usesCache = false;
    else if (flag == "--no-optimize")
      compile.optimize = false;
    else if (flag == "--gpu=cuda" || flag == "--gpu=emulated")
      compile.lowering.gpu.emulated = flag == "--gpu=emulated";
    else if (flag.consume_front("--default-device="))
      compile.lowering.defaultDevice = flag;
    else if (flag == "--observe")
      compile.lowering.observe = true;
    else
      return false;
    return true;
  }

  GraphImportOptions import;
  CompileOptions compile;
};

} // namespace mlir::dfops

#endif // DFOPS_LIB_CAPI_FLAGS_H
