//===- StackOps.td - Stacks of tensors ------------------------------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_STACKOPS_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_STACKOPS_TD

include "DfOps/Dialect/DfOps/Families/ListsBase.td"

defvar DfOps_StackFormat = "attr-dict `:` qualified(type($stack))";

defvar DfOps_StackExample = [{
    ```mlir
    %x = arith.constant 1.5 : f32
    %stack = dfops.stack_new : !dfops.stack<f32>
    dfops.stack_push %stack, %x : !dfops.stack<f32>
    %same = dfops.stack_pop %stack : !dfops.stack<f32>
    dfops.stack_close %stack : !dfops.stack<f32>
    ```
}];

def DfOps_StackNewOp
    : DfOps_Op<"stack_new", [DfOps_Stateful, DfOps_InstanceOpInterface]> {
  let summary = "Make an empty stack";
  let description = !strconcat([{
    A push fails while it has `limit` items, unless that is negative. Models
    `StackV2`.
  }], DfOps_StackExample);
  let arguments = (ins Optional<Index>:$limit);
  let results = (outs DfOps_StackType:$stack);
  let assemblyFormat = !strconcat("(`limit` $limit^)? ", DfOps_StackFormat);
  let extraClassDeclaration = [{
    std::string describe() { return "a stack"; }
  }];
}

def DfOps_StackPushOp : DfOps_ResourceOp<"stack_push", [DfOps_IsItemOf<"stack">]> {
  let summary = "Put an item on a stack";
  let description = !strconcat("Models `StackPushV2`.\n\n", DfOps_StackExample);
  let arguments = (ins DfOps_StackType:$stack, DfOps_Value:$item);
  let assemblyFormat = !strconcat("$stack `,` $item ", DfOps_StackFormat);
}

def DfOps_StackPopOp : DfOps_ResourceOp<"stack_pop", [DfOps_IsItemOf<"stack">]> {
  let summary = "Take the newest item off a stack";
  let description = !strconcat([{
    It does not wait, and fails if there is none. Models `StackPopV2`.
  }], DfOps_StackExample);
  let arguments = (ins DfOps_StackType:$stack);
  let results = (outs DfOps_Value:$item);
  let assemblyFormat = !strconcat("$stack ", DfOps_StackFormat);
}

def DfOps_StackCloseOp : DfOps_ResourceOp<"stack_close"> {
  let summary = "Free a stack's items, and make later pushes and pops fail";
  let description = !strconcat("Models `StackCloseV2`.\n\n", DfOps_StackExample);
  let arguments = (ins DfOps_StackType:$stack);
  let assemblyFormat = !strconcat("$stack ", DfOps_StackFormat);
}

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_STACKOPS_TD
