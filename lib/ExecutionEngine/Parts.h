//===- Parts.h - A module in parts that compile apart ---------------------===//

#ifndef DFOPS_LIB_EXECUTIONENGINE_PARTS_H
#define DFOPS_LIB_EXECUTIONENGINE_PARTS_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace mlir::dfops {

/// The cuts depend on the module alone, so the number of cores never changes
/// the code.
class Parts {
public:
  /// Renames what the parts will share, unless there is only one.
  explicit Parts(llvm::Module &module);

  size_t size() const { return std::max<size_t>(cold.size(), 1); }
  /// Whether none of its functions is to be optimised.
  bool isCold(size_t part) const { return cold[part]; }
  /// Any thread may call it, if there are several.
  llvm::Expected<std::unique_ptr<llvm::Module>>
  load(size_t part, llvm::LLVMContext &context) const;

private:
  llvm::SmallString<0> bitcode;
  /// For each function of the module, in order.
  std::vector<size_t> owners;
  std::vector<bool> cold;
};

} // namespace mlir::dfops

#endif // DFOPS_LIB_EXECUTIONENGINE_PARTS_H
