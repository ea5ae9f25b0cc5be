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

def DfOps_ActsOnResource : OpInterface<"ResourceOpInterface"> {
  let cppNamespace = "::mlir::dfops";
  let description = [{
    An op that acts on the resource, lock, temporary or promise that is its
    first operand, and runs on the device of that. The traits that follow say
    how it acts.
  }];
  let methods = [
    InterfaceMethod<"All the ways in which it acts.", "::mlir::dfops::Access",
      "getAccess", (ins), "",
      "return ::mlir::dfops::detail::getStatedAccess<ConcreteOp>();">,
    InterfaceMethod<"For a write: the operand that replaces the old value, or null.",
      "::mlir::Value", "getReplacement", (ins), "", "return nullptr;">,
    InterfaceMethod<"For a write: the op to use in place of a read and this.",
      "::llvm::StringRef", "getAtomicAlternative", (ins), "", "return {};">,
    InterfaceMethod<[{
        If it supplies only one of the components that a take needs: which, and
        how many there are.
      }], "::std::optional<::std::pair<unsigned, unsigned>>",
      "getSuppliedComponent", (ins), "", "return ::std::nullopt;">,
    InterfaceMethod<"For an acquire: whether other readers may hold it too.",
      "bool", "sharesLock", (ins), "", "return false;">,
    InterfaceMethod<"For an acquire: the region that must yield true, or null.",
      "::mlir::Region *", "getAwaitedCondition", (ins), "", "return nullptr;">
  ];
  let verify = "return ::mlir::dfops::detail::verifyResourceOp($_op);";
}

// `Access`, in DfOpsTraits.h, says what each of these means.
class DfOps_Access<string way> : ParamNativeOpTrait<"Does",
    "::mlir::dfops::Access::" # way, [DfOps_ActsOnResource]> {
  let cppNamespace = "::mlir::dfops";
}
foreach way = ["Reads", "Writes", "NeedsValue", "Supplies", "Takes", "InSteps",
               "Closes", "Measures", "Acquires", "Releases", "Destroys", "SeesClose"] in
  def DfOps_ # way : DfOps_Access<way>;

class DfOps_ResourceOp<string mnemonic, list<Trait> traits = []>
    : DfOps_Op<mnemonic, [DfOps_ActsOnResource] # traits # [DfOps_Stateful]>;

// Likewise in DfOpsTraits.h.
let cppNamespace = "::mlir::dfops" in
foreach name = ["AlwaysFails", "IsStep", "PlacesRegion", "RunsInKernel"] in
  def DfOps_ # name : NativeOpTrait<name>;

defvar DfOps_LostUpdatesMethod = InterfaceMethod<
    "Whether racing updates are intended.", "bool", "getAllowLostUpdates", (ins),
    "", "return false;">;

def DfOps_InstanceOpInterface : OpInterface<"InstanceOpInterface"> {
  let cppNamespace = "::mlir::dfops";
  let description = "An op whose result is a fresh thing at each execution.";
  let methods = [
    InterfaceMethod<"How much it holds before a supplier waits; -1 for no bound.",
      "int64_t", "getCapacity", (ins), "", "return -1;">,
    InterfaceMethod<"For diagnostics: `a promise`.", "::std::string", "describe">,
    DfOps_LostUpdatesMethod
  ];
}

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
      "::mlir::TypedValue<::mlir::IndexType>", "getIndex">,
    InterfaceMethod<"How much it holds before a supplier waits; -1 for no bound.",
      "int64_t", "getCapacity", (ins), "", "return -1;">,
    InterfaceMethod<[{
        What else the runtime needs to make the resource, such as the seed of a
        queue that shuffles. All its handles must agree.
      }], "::llvm::SmallVector<int64_t>", "getSettings", (ins), "", "return {};">,
    InterfaceMethod<"The mutex that every use must hold, or null.",
      "::mlir::Value", "getGuard", (ins), "", "return nullptr;">,
    InterfaceMethod<"The devices that it is limited to, or null.",
      "::mlir::ArrayAttr", "getAllowedDevicesAttr", (ins), "", "return nullptr;">,
    DfOps_LostUpdatesMethod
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

def DfOps_CallsRuntime : OpInterface<"RuntimeCallOpInterface"> {
  let cppNamespace = "::mlir::dfops";
  let description = [{
    An op of another dialect that is lowered to one call of a C function, which
    may wait and fail. `DfOps/Runtime/Monitor.h` gives that function's signature.
  }];
  let methods = [
    InterfaceMethod<"The function's name.", "::llvm::StringRef", "getRuntimeFunction">
  ];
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
