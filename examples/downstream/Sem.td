//===- Sem.td - A binary semaphore of one's own ---------------------------===//

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"

def Sem_Dialect : Dialect {
  let name = "sem";
  let cppNamespace = "::sem";
  let useDefaultTypePrinterParser = 1;
  let dependentDialects = ["::mlir::dfops::DfOpsDialect"];
}

def Sem_Handle : TypeDef<Sem_Dialect, "Handle", [DfOps_HandleTypeInterface]> {
  let mnemonic = "handle";
  let extraClassDeclaration = [{
    ::llvm::StringRef getKindName() const { return "semaphore"; }
  }];
}

def Sem_Permit : TypeDef<Sem_Dialect, "Permit", [DfOps_LinearTypeInterface]> {
  let mnemonic = "permit";
  let extraClassDeclaration = [{
    ::mlir::dfops::LinearWords getWords() const { return {"acquired", "released", "sem.release"}; }
    bool isLock() const { return true; }
  }];
}

def Sem_NameOp : Op<Sem_Dialect, "name", [DfOps_HandleOpInterface, DfOps_Stateful]> {
  let arguments = (ins StrAttr:$shared_name, Optional<Index>:$index,
                       OptionalAttr<StrAttr>:$device, OptionalAttr<StrAttr>:$container);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$shared_name (`[` $index^ `]`)? attr-dict `->` type($result)";
}

// Of a `!dfops.mutex`, an op that acquires takes that mutex, with no call.
def Sem_AcquireOp : Op<Sem_Dialect, "acquire", [DfOps_ActsOnResource, DfOps_Acquires,
    DfOps_WaitOpInterface, DfOps_BorrowsLinear, DfOps_CallsRuntime, DfOps_Stateful]> {
  let arguments = !con((ins AnyTypeOf<[Sem_Handle, DfOps_MutexType]>:$handle), DfOps_TimeoutArguments);
  let results = (outs AnyTypeOf<[Sem_Permit, DfOps_LockType]>:$permit);
  let assemblyFormat = "$handle (`timeout` $timeout^)? attr-dict `:` type($handle) `->` type($permit)";
  let extraClassDeclaration = [{
    ::llvm::StringRef getRuntimeFunction() { return "semAcquire"; }
  }];
}

def Sem_ReleaseOp : Op<Sem_Dialect, "release",
    [DfOps_ActsOnResource, DfOps_Releases, DfOps_BorrowsLinear, DfOps_Stateful]> {
  let arguments = (ins AnyTypeOf<[Sem_Permit, DfOps_LockType]>:$permit);
  let assemblyFormat = "$permit attr-dict `:` type($permit)";
  let extraClassDeclaration = "bool consumes(::mlir::OpOperand &) { return true; }";
}
