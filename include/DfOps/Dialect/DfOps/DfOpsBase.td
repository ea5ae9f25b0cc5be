//===- DfOpsBase.td - The dialect and its building blocks -----------------===//

#ifndef DFOPS_DIALECT_DFOPS_DFOPSBASE_TD
#define DFOPS_DIALECT_DFOPS_DFOPSBASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpAsmInterface.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def DfOps_Dialect : Dialect {
  let name = "dfops";
  let cppNamespace = "::mlir::dfops";
  let summary = "Shared state and synchronisation as typed SSA values";
  let description = [{
    Variables, counters, mutexes, keyed barriers and queues, with the tasks,
    errors and placement that they need. Arithmetic and control flow are
    upstream's.
  }];
  let extraClassDeclaration = [{
    ::mlir::Type parseType(::mlir::DialectAsmParser &parser) const override;
    void printType(::mlir::Type type,
                   ::mlir::DialectAsmPrinter &printer) const override;

  private:
    /// The parser and printer that are generated for one file of types.
    struct TypeSyntax {
      ::mlir::OptionalParseResult (*parse)(::mlir::AsmParser &,
                                           ::llvm::StringRef *, ::mlir::Type &);
      ::llvm::LogicalResult (*print)(::mlir::Type, ::mlir::AsmPrinter &);
    };
    template <typename... Types>
    void addTypesWithSyntax(TypeSyntax syntax) {
      addTypes<Types...>();
      (typeSyntax.try_emplace(Types::name, syntax), ...);
    }

    // Each family is generated and compiled apart, in `Families`.
    void registerAccumulators();
    void registerLists();
    void registerQueues();
    void registerRandom();
    void registerStaging();
    void registerStrings();
    void registerTables();

    ::llvm::StringMap<TypeSyntax> typeSyntax;

  public:
  }];
}

class DfOps_Op<string mnemonic, list<Trait> traits = []>
    : Op<DfOps_Dialect, mnemonic, traits>;

class DfOps_Type<string name, string typeMnemonic, list<Trait> traits = []>
    : TypeDef<DfOps_Dialect, name, traits> {
  let mnemonic = typeMnemonic;
}

def DfOps_SharedState : Resource<"::mlir::dfops::SharedState">;

// For every op that observes shared state, waits or can fail. With a read
// alone, CSE would merge two reads and a polling loop would be deleted.
def DfOps_Stateful
    : MemoryEffects<[MemRead<DfOps_SharedState>, MemWrite<DfOps_SharedState>]>;

// Its regions may have many blocks, and those that leave end in `dfops.yield`.
let cppNamespace = "::mlir::dfops" in
def DfOps_ExitsByYield : NativeOpTrait<"ExitsByYield">;
def DfOps_YieldsAtEnd : TraitList<[DfOps_ExitsByYield, AffineScope]>;

// Text that reaches the runtime as a C string.
def DfOps_TextAttr : ConfinedAttr<StrAttr, [AttrConstraint<
    CPred<"!::llvm::cast<::mlir::StringAttr>($_self).getValue().contains('\\0')">,
    "without a null character">]>;

def DfOps_ErrorCode : I32EnumAttr<"ErrorCode", "an error code", [
    I32EnumAttrCase<"Cancelled", 1, "cancelled">,
    I32EnumAttrCase<"Unknown", 2, "unknown">,
    I32EnumAttrCase<"InvalidArgument", 3, "invalid_argument">,
    I32EnumAttrCase<"DeadlineExceeded", 4, "deadline_exceeded">,
    I32EnumAttrCase<"NotFound", 5, "not_found">,
    I32EnumAttrCase<"AlreadyExists", 6, "already_exists">,
    I32EnumAttrCase<"PermissionDenied", 7, "permission_denied">,
    I32EnumAttrCase<"ResourceExhausted", 8, "resource_exhausted">,
    I32EnumAttrCase<"FailedPrecondition", 9, "failed_precondition">,
    I32EnumAttrCase<"Aborted", 10, "aborted">,
    I32EnumAttrCase<"OutOfRange", 11, "out_of_range">,
    I32EnumAttrCase<"Unimplemented", 12, "unimplemented">,
    I32EnumAttrCase<"Internal", 13, "internal">,
    I32EnumAttrCase<"Unavailable", 14, "unavailable">,
    I32EnumAttrCase<"DataLoss", 15, "data_loss">,
    I32EnumAttrCase<"Unauthenticated", 16, "unauthenticated">]> {
  let cppNamespace = "::mlir::dfops";
}

def DfOps_Combiner : I32EnumAttr<"Combiner", "how a scatter changes a row", [
    I32EnumAttrCase<"Update", 0, "update">,
    I32EnumAttrCase<"Add", 1, "add">,
    I32EnumAttrCase<"Sub", 2, "sub">,
    I32EnumAttrCase<"Mul", 3, "mul">,
    I32EnumAttrCase<"Min", 4, "min">,
    I32EnumAttrCase<"Max", 5, "max">,
    I32EnumAttrCase<"Div", 6, "div">]> {
  let cppNamespace = "::mlir::dfops";
}

#endif // DFOPS_DIALECT_DFOPS_DFOPSBASE_TD
