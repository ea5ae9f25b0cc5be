//===- Steps.h - Matching inputs to functions -----------------------------===//

#ifndef DFOPS_DRIVER_STEPS_H
#define DFOPS_DRIVER_STEPS_H

#include "DfOps/Driver/HostTensor.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/Error.h"

#include <map>

namespace mlir::dfops {

/// By canonical tensor name.
using Feeds = std::map<std::string, HostTensor>;

/// One call of a function.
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
/// An input is a scalar, or `@FILE.npy`. The module must not be lowered yet.
llvm::Expected<std::vector<Step>> planSteps(ModuleOp module,
                                            ArrayRef<std::string> names,
                                            ArrayRef<std::string> inputs = {},
                                            const Feeds &feeds = {});

/// A line for each function that can be a step, with names and types.
void listSteps(ModuleOp module, raw_ostream &stream);

} // namespace mlir::dfops

#endif // DFOPS_DRIVER_STEPS_H
