//===- DfOpsInterfaces.td - What the checks ask of an op ------------------===//

#ifndef DFOPS_DIALECT_DFOPS_DFOPSINTERFACES_TD
#define DFOPS_DIALECT_DFOPS_DFOPSINTERFACES_TD

include "DfOps/Dialect/DfOps/DfOpsBase.td"

def DfOps_LinearUseOpInterface : OpInterface<"LinearUseOpInterface"> {
  let cppNamespace = "::mlir::dfops";
  let description = [{
    An op, of any dialect, that may use or define locks, temporaries and tasks.
    It borrows or consumes each such operand, and each such result is a new
    value that must be consumed. The single-consumer check refuses other ops,
    except upstream's branches, calls and selects.
  }];
  let methods = [
    InterfaceMethod<"Whether the op ends the life of a linear operand.",
      "bool", "consumes", (ins "::mlir::OpOperand &":$operand), "",
      "return false;">
  ];
}

defvar DfOps_BorrowsLinear = DfOps_LinearUseOpInterface;
defvar DfOps_ConsumesLinear =
    DeclareOpInterfaceMethods<DfOps_LinearUseOpInterface, ["consumes"]>;

def DfOps_HandleOpInterface : OpInterface<"HandleOpInterface"> {
  let cppNamespace = "::mlir::dfops";
  let description = "An op whose one result names a resource of the session.";
  let methods = [
    InterfaceMethod<"The resource's name.", "::llvm::StringRef", "getSharedName">,
    InterfaceMethod<"The container, as written.",
      "::std::optional<::llvm::StringRef>", "getContainer">,
    InterfaceMethod<"The device, as written.",
      "::std::optional<::llvm::StringRef>", "getDevice">,
    InterfaceMethod<"The run-time index, or null.",
      "::mlir::TypedValue<::mlir::IndexType>", "getIndex">
  ];
  let verify = "return ::mlir::dfops::detail::verifyHandleOp($_op);";
}

def DfOps_WaitOpInterface : OpInterface<"WaitOpInterface"> {
  let cppNamespace = "::mlir::dfops";
  let description = [{
    An op that may block. It takes `{timeout_ms = 50}` or a run-time
    `timeout %ms`. The default, -1, waits for ever and 0 polls. On expiry it
    fails with `deadline_exceeded`.
  }];
  let methods = [
    InterfaceMethod<"The constant timeout, or null.", "::mlir::IntegerAttr",
      "getTimeoutMsAttr">,
    InterfaceMethod<"The run-time timeout, or null.",
      "::mlir::TypedValue<::mlir::IntegerType>", "getTimeout">
  ];
  let verify = "return ::mlir::dfops::detail::verifyWaitOp($_op);";
}

defvar DfOps_TimeoutArguments =
    (ins Optional<I64>:$timeout, OptionalAttr<I64Attr>:$timeout_ms);

// A handle states facts about its resource (type, device, guard) even if nothing
// uses it, so it has an effect that keeps it from dead-code elimination.
def DfOps_Declarations : Resource<"::mlir::dfops::Declarations">;

class DfOps_HandleOp<string mnemonic, list<Trait> traits = []>
    : DfOps_Op<mnemonic, traits # [DfOps_HandleOpInterface,
          MemoryEffects<[MemWrite<DfOps_Declarations>]>,
          DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmResultNames"]>]> {
  dag handleArguments = (ins DfOps_TextAttr:$shared_name,
                             Optional<Index>:$index,
                             OptionalAttr<StrAttr>:$device,
                             OptionalAttr<DfOps_TextAttr>:$container);
  string handleFormat = "$shared_name (`` `[` $index^ `]`)? (`on` $device^)? ";
  let extraClassDefinition = [{
    void $cppClass::getAsmResultNames(::mlir::OpAsmSetValueNameFn setName) {
      setName(getResult(), getSharedName());
    }
  }];
}

#endif // DFOPS_DIALECT_DFOPS_DFOPSINTERFACES_TD
