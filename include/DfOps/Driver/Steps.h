//===- Steps.h - Matching the command line to functions -------------------===//

#ifndef DFOPS_TOOLS_DFOPS_RUN_STEPS_H
#define DFOPS_TOOLS_DFOPS_RUN_STEPS_H

#include "HostTensor.h"

#include "mlir/IR/BuiltinOps.h"

#include <map>

namespace mlir::dfops {

/// By canonical tensor name.
using Feeds = std::map<std::string, HostTensor>;

struct Step {
  std::string function;
  std::vector<HostTensor> arguments;
  /// The tensor that each result fetches, or empty.
  std::vector<std::string> resultNames;
};

/// Reads `NAME=FILE.npy` specifications.
llvm::Expected<Feeds> readFeeds(ArrayRef<std::string> specifications);

/// Gives each argument of each step its feed, or else the next of `inputs`. If
/// there are just enough inputs for one step, every step gets the same ones.
llvm::Expected<std::vector<Step>> planSteps(ModuleOp module,
                                            ArrayRef<std::string> names,
                                            ArrayRef<std::string> inputs,
                                            const Feeds &feeds);

} // namespace mlir::dfops

#endif // DFOPS_TOOLS_DFOPS_RUN_STEPS_H
