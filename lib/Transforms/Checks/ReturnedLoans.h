//===- ReturnedLoans.h - Temporaries that a returned task uses ------------===//

#ifndef DFOPS_LIB_TRANSFORMS_CHECKS_RETURNEDLOANS_H
#define DFOPS_LIB_TRANSFORMS_CHECKS_RETURNEDLOANS_H

#include "LinearPaths.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

#include <map>

namespace mlir::dfops {

/// What the tasks that one function returns may still borrow.
class ReturnedLoans {
public:
  void record(Paths &paths, Operation *returnOp);

  /// The result that carries on the loans of a task that is passed, or null.
  Value getHeir(CallOpInterface call, OpOperand &operand) const;
  void addTo(Paths &paths, CallOpInterface call) const;

private:
  /// The position of a task among the results, and that of what it borrows.
  using Positions = llvm::SmallSetVector<std::pair<unsigned, unsigned>, 1>;
  Positions ofArguments, ofResults;
};

/// Checks each function once, and a callee as soon as a caller needs its loans.
class CheckedFunctions {
public:
  using Check = std::function<void(FunctionOpInterface, ReturnedLoans &)>;

  explicit CheckedFunctions(Check checkOne) : checkOne(std::move(checkOne)) {}

  /// In recursion, the loans are those found so far.
  const ReturnedLoans &check(FunctionOpInterface function);
  const ReturnedLoans &getReturnedLoans(CallOpInterface call);

private:
  Check checkOne;
  SymbolTableCollection symbols;
  std::map<Operation *, ReturnedLoans> checked;
};

} // namespace mlir::dfops

#endif // DFOPS_LIB_TRANSFORMS_CHECKS_RETURNEDLOANS_H
