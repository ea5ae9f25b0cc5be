//===- ListsBase.td - What lists, arrays and stacks share -----------------===//

#ifndef DFOPS_DIALECT_DFOPS_FAMILIES_LISTSBASE_TD
#define DFOPS_DIALECT_DFOPS_FAMILIES_LISTSBASE_TD

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"
include "DfOps/Dialect/DfOps/Families/ListsTypes.td"

defvar DfOps_ItemType = "::mlir::dfops::getItemType($_self)";

class DfOps_SequenceOf<Type sequence, string test, string items>
    : ConfinedType<sequence, [CPred<!subst("$_item", DfOps_ItemType, test)>],
                   items, sequence.cppType>;

defvar DfOps_HasAxes =
    "::mlir::dfops::isValueType($_item) && !::mlir::dfops::hasRankZero($_item)";

class DfOps_IsItemOf<string sequence> : TypesMatchWith<
    "the item has the type that its " # sequence # " states", sequence, "item",
    DfOps_ItemType>;

class DfOps_IsBatchOf<string sequence> : TypesMatchWith<
    "the result is a batch of items", sequence, "batch",
    !strconcat("::mlir::dfops::getBatchType(", DfOps_ItemType, ")")>;

class DfOps_IsConcatOf<string sequence> : TypesMatchWith<
    "the result is the items end to end", sequence, "joined",
    !strconcat("::mlir::dfops::getConcatType(", DfOps_ItemType, ")")>;

defvar DfOps_VerifyBatch = [{
  ::llvm::LogicalResult $cppClass::verify() {
    return ::mlir::dfops::detail::verifyBatch(*this, getBatch());
  }
}];

def DfOps_IndexVector : TensorOf<[I32, I64, Index]>;

def DfOps_Lengths : Type<
    CPred<"$_self == ::mlir::dfops::getBatchType(::mlir::IntegerType::get($_self.getContext(), 64))">,
    "tensor<?xi64>", "::mlir::RankedTensorType">,
    BuildableType<"::mlir::dfops::getBatchType($_builder.getI64Type())">;

defvar DfOps_ShapeFormat = "(`shape` `(` $shape^ `:` type($shape) `)`)? ";

#endif // DFOPS_DIALECT_DFOPS_FAMILIES_LISTSBASE_TD
