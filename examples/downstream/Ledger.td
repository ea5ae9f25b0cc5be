//===- Ledger.td - Transactions on one balance ----------------------------===//

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"

def Ledger_Dialect : Dialect {
  let name = "ledger";
  let cppNamespace = "::ledger";
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::dfops::DfOpsDialect"];
}

// A transaction is a DfOps lock, so the single-consumer check proves that it is
// committed exactly once and not used afterwards.
class Ledger_Op<string mnemonic, Trait linearity> : Op<Ledger_Dialect, mnemonic, [linearity]>;

def Ledger_BeginOp : Ledger_Op<"begin", DfOps_BorrowsLinear> {
  let results = (outs DfOps_LockType:$transaction);
  let assemblyFormat = "attr-dict";
}

def Ledger_PostOp : Ledger_Op<"post", DfOps_BorrowsLinear> {
  let arguments = (ins DfOps_LockType:$transaction, I64:$amount);
  let assemblyFormat = "$transaction `,` $amount attr-dict";
}

def Ledger_CommitOp : Ledger_Op<"commit", DfOps_ConsumesLinear> {
  let arguments = (ins DfOps_LockType:$transaction);
  let results = (outs I64:$balance);
  let assemblyFormat = "$transaction attr-dict";
}
