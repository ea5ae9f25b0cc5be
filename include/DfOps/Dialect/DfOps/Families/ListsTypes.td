//===- ListsTypes.td - Lists, arrays and stacks of tensors ----------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_LISTSTYPES_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_LISTSTYPES_TD

include "DfOps/Dialect/DfOps/DfOpsBase.td"
include "DfOps/Dialect/DfOps/DfOpsTypeInterfaces.td"

class DfOps_SequenceType<string name, string typeMnemonic, list<Trait> traits = []>
    : DfOps_Type<name, typeMnemonic, traits> {
  let parameters = (ins "::mlir::Type":$itemType);
  let assemblyFormat = "`<` $itemType `>`";
  let genVerifyDecl = 1;
  let builders = [
    TypeBuilderWithInferredContext<(ins "::mlir::Type":$itemType),
        "return $_get(itemType.getContext(), itemType);">
  ];
}

def DfOps_ListType : DfOps_SequenceType<"List", "list"> {
  let summary = "list";
  let description = [{
    `!dfops.list<tensor<?x8xf32>>` is a sequence of such items, each of which
    is set or unset. It is a value: an update gives a new list, and leaves the
    old one as it was. Items may be lists too. `!dfops.list<none>` does not say
    what its items are.
  }];
}

def DfOps_ArrayType : DfOps_SequenceType<"Array", "array", [DfOps_HandleTypeInterface]> {
  let summary = "array handle";
  let description = [{
    `!dfops.array<f32>` names an array of such items, each of which is written
    once. It has no name in the session, and is freed with its last handle.
  }];
}

def DfOps_StackType : DfOps_SequenceType<"Stack", "stack", [DfOps_HandleTypeInterface]> {
  let summary = "stack handle";
  let description = [{
    `!dfops.stack<f32>` names a stack of such items. It has no name in the
    session, and is freed with its last handle.
  }];
}

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_LISTSTYPES_TD
