//===- DfOpsTypeInterfaces.td - What the checks ask of a type -------------===//

#ifndef DFOPS_DIALECT_DFOPS_DFOPSTYPEINTERFACES_TD
#define DFOPS_DIALECT_DFOPS_DFOPSTYPEINTERFACES_TD

include "mlir/IR/OpBase.td"

defvar DfOps_KindNameMethod = InterfaceMethod<"What diagnostics call it.",
    "::llvm::StringRef", "getKindName", (ins), "", "return $_type.getMnemonic();">;

def DfOps_HandleTypeInterface : TypeInterface<"HandleTypeInterface"> {
  let cppNamespace = "::mlir::dfops";
  let description = "The type of a handle, which may be copied and dropped freely.";
  let methods = [
    DfOps_KindNameMethod,
    InterfaceMethod<"Whether the resource may be placed on a GPU.",
      "bool", "canLiveOnGpu", (ins), "", "return false;">
  ];
}

def DfOps_LinearTypeInterface : TypeInterface<"LinearTypeInterface"> {
  let cppNamespace = "::mlir::dfops";
  let description = "The type of a value that every path must consume exactly once.";
  let methods = [
    DfOps_KindNameMethod,
    InterfaceMethod<"How diagnostics tell of the value's life.",
      "::mlir::dfops::LinearWords", "getWords">,
    InterfaceMethod<"Whether it belongs to a device, where its users must run.",
      "bool", "hasDevice", (ins), "", "return $_type.isLock();">,
    InterfaceMethod<"Whether it proves that the resource it came from is held.",
      "bool", "isLock", (ins), "", "return false;">
  ];
}

#endif // DFOPS_DIALECT_DFOPS_DFOPSTYPEINTERFACES_TD
