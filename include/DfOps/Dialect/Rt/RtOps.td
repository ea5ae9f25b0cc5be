//===- RtOps.td - The steps between DfOps and LLVM ------------------------===//

#ifndef DFOPS_DIALECT_RT_RTOPS_TD
#define DFOPS_DIALECT_RT_RTOPS_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypeInterfaces.td"
include "mlir/Dialect/LLVMIR/LLVMOpBase.td"
include "mlir/IR/AttrTypeBase.td"

def Rt_Dialect : Dialect {
  let name = "dfops_rt";
  let cppNamespace = "::mlir::dfops::rt";
  let summary = "Calls into the DfOps runtime, and explicit errors";
  let description = [{
    Exists only inside `--dfops-lower-to-llvm`. It is not a public interface,
    and may change in any release.
  }];
  let useDefaultTypePrinterParser = 1;
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

def Rt_ObjectType : TypeDef<Rt_Dialect, "Object"> {
  let mnemonic = "object";
  let summary = "a counted reference to an immutable tensor or a promise";
}

def Rt_AllocationType : TypeDef<Rt_Dialect, "Allocation", [DfOps_LinearTypeInterface]> {
  let mnemonic = "allocation";
  let summary = "a buffer of the program's own that an error must free";
  let extraClassDeclaration = [{
    LinearWords getWords() const { return {"allocated", "freed", "memref.dealloc"}; }
  }];
}

class Rt_Op<string mnemonic, list<Trait> traits = []>
    : Op<Rt_Dialect, mnemonic, traits>;

def Rt_CallOp : Rt_Op<"call", [AttrSizedOperandSegments, AttrSizedResultSegments]> {
  let summary = "Call a function of the runtime's ABI";
  let description = [{
    A ranked tensor or memref is lent. With `takes_values` and `takes_results`,
    `values` and `outputs` travel in trailing arrays of `DfOpsValue`; outputs
    are null if the call fails. With `consumes_tensor`, the callee takes over a
    reference to the storage of the last argument.
  }];
  let arguments = (ins StrAttr:$callee, Variadic<AnyType>:$arguments,
                       Variadic<AnyType>:$values, UnitAttr:$takes_values,
                       UnitAttr:$takes_results, UnitAttr:$consumes_tensor);
  let results = (outs Optional<AnyInteger>:$returned, Variadic<AnyType>:$outputs);
  let assemblyFormat = [{
    $callee `(` ($arguments^ `:` type($arguments))? `)`
    (`values` `(` $values^ `:` type($values) `)`)?
    (`outputs` `(` type($outputs)^ `)`)? (`->` type($returned)^)? attr-dict
  }];
}

def Rt_ViewOp : Rt_Op<"view", [NoMemoryEffect]> {
  let summary = "The elements of a runtime tensor, which must have this shape";
  let description = [{
    Bufferization writes to the result only if it is `writable`. The source may
    also be a pointer to memory that is not counted.
  }];
  let arguments = (ins AnyType:$source, UnitAttr:$writable);
  let results = (outs AnyTypeOf<[AnyRankedTensor, AnyMemRef]>:$result);
  let assemblyFormat = "$source attr-dict `:` type($source) `as` type($result)";
}

def Rt_CheckOp : Rt_Op<"check"> {
  let summary = "Leave for the innermost handler unless the status is zero";
  let arguments = (ins I32:$status);
  let assemblyFormat = "$status attr-dict";
}

def Rt_YieldOp : Rt_Op<"yield", [Pure, Terminator]> {
  let summary = "End a region";
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

def Rt_TryOp : Rt_Op<"try"> {
  let summary = "Run the handler on any status that leaves the body";
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region AnyRegion:$body, AnyRegion:$handler);
  let assemblyFormat = "(`->` type($results)^)? $body `handler` $handler attr-dict";
}

def Rt_OnUnwindOp : Rt_Op<"on_unwind"> {
  let summary = "Code to run if an error leaves the function";
  let regions = (region AnyRegion:$body);
  let assemblyFormat = "$body attr-dict";
}

def Rt_MoveOp : Rt_Op<"move", [DfOps_LinearUseOpInterface]> {
  let summary = "From here on, an error need not release this linear value";
  let arguments = (ins AnyType:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
  let extraClassDeclaration = "bool consumes(::mlir::OpOperand &) { return true; }";
}

def Rt_AllocationOp : Rt_Op<"allocation", [Pure]> {
  let summary = "The address that `malloc` gave for a memref";
  let arguments = (ins AnyMemRef:$buffer);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$buffer attr-dict `:` type($buffer) `to` type($result)";
}

def Rt_StoreBitsOp : Rt_Op<"store_bits"> {
  let summary = "Write a value of any type into its bytes, with zeros for padding";
  let arguments = (ins AnyType:$value, Arg<AnyStaticShapeMemRef, "", [MemWrite]>:$bytes);
  let assemblyFormat = "operands attr-dict `:` type($value) `,` type($bytes)";
}

def Rt_LoadBitsOp : Rt_Op<"load_bits"> {
  let summary = "Undo `store_bits`";
  let arguments = (ins Arg<AnyStaticShapeMemRef, "", [MemRead]>:$bytes);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$bytes attr-dict `:` type($bytes) `to` type($result)";
}

def Rt_DescriptorOp : Rt_Op<"descriptor", [Pure]> {
  let summary = "The address of the `DfOpsModule`";
  let results = (outs LLVM_AnyPointer:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
}

def Rt_HoldsLockOp : Rt_Op<"holds_lock"> {
  let summary = "Whether this function or a caller holds a lock, at its one user";
  let arguments = (ins I1:$callers_hold);
  let results = (outs I1:$result);
  let assemblyFormat = "$callers_hold attr-dict";
}

class Rt_CountOp<string mnemonic> : Rt_Op<mnemonic> {
  let arguments = (ins AnyTypeOf<[Rt_ObjectType, AnyMemRef]>:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

def Rt_RetainOp : Rt_CountOp<"retain"> {
  let summary = "Add a reference to an object, or to the storage of a memref";
}

def Rt_ReleaseOp : Rt_CountOp<"release"> {
  let summary = "Drop a reference to an object, or to the storage of a memref";
}

def Rt_TaskOp : Rt_Op<"task", [Pure]> {
  let summary = "The running `DfOpsTask`";
  let results = (outs LLVM_AnyPointer:$result);
  let assemblyFormat = "attr-dict `:` type($result)";
}

def Rt_TextOp : Rt_Op<"text", [Pure]> {
  let summary = "The address of a constant C string";
  let arguments = (ins StrAttr:$text);
  let results = (outs LLVM_AnyPointer:$result);
  let assemblyFormat = "$text attr-dict `:` type($result)";
}

def Rt_BodyOp : Rt_Op<"body", [Pure]> {
  let summary = "A `DfOpsBody` that calls a function";
  let arguments = (ins FlatSymbolRefAttr:$function);
  let results = (outs LLVM_AnyPointer:$result);
  let assemblyFormat = "$function attr-dict `:` type($result)";
}

#endif // DFOPS_DIALECT_RT_RTOPS_TD
