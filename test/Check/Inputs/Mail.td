//===- Mail.td - A kind of resource that no check knows -------------------===//

include "DfOps/Dialect/DfOps/DfOpsInterfaces.td"
include "DfOps/Dialect/DfOps/DfOpsTypes.td"

def Mail_Dialect : Dialect {
  let name = "mail";
  let cppNamespace = "::mail";
  let useDefaultTypePrinterParser = 1;
  let dependentDialects = ["::mlir::dfops::DfOpsDialect"];
}

def Mail_BoxType : TypeDef<Mail_Dialect, "Box", [DfOps_HandleTypeInterface]> {
  let mnemonic = "box";
}

def Mail_LetterType : TypeDef<Mail_Dialect, "Letter", [DfOps_LinearTypeInterface]> {
  let mnemonic = "letter";
  let extraClassDeclaration = [{
    ::mlir::dfops::LinearWords getWords() const {
      return {"collected", "answered", "mail.answer"};
    }
  }];
}

class Mail_Op<string mnemonic, list<Trait> traits>
    : Op<Mail_Dialect, mnemonic, traits # [DfOps_Stateful]> {
  let assemblyFormat = "operands attr-dict";
}

def Mail_BoxOp : Mail_Op<"box", [DfOps_HandleOpInterface]> {
  let arguments = (ins StrAttr:$shared_name, Optional<Index>:$index,
                       OptionalAttr<StrAttr>:$device, OptionalAttr<StrAttr>:$container);
  let results = (outs Mail_BoxType:$box);
  let assemblyFormat = "$shared_name (`[` $index^ `]`)? attr-dict";
}

def Mail_PostOp : Mail_Op<"post", [DfOps_ActsOnResource, DfOps_Supplies]> {
  let arguments = (ins Mail_BoxType:$box);
}

class Mail_WaitOp<string mnemonic, Trait access, Type result> : Mail_Op<mnemonic,
    [DfOps_ActsOnResource, access, DfOps_WaitOpInterface, DfOps_BorrowsLinear]> {
  let arguments = !con((ins Mail_BoxType:$box), DfOps_TimeoutArguments);
  let results = (outs result:$result);
  let assemblyFormat = "$box (`timeout` $timeout^)? attr-dict";
}

def Mail_CollectOp : Mail_WaitOp<"collect", DfOps_Takes, Mail_LetterType>;
def Mail_ReserveOp : Mail_WaitOp<"reserve", DfOps_Acquires, DfOps_LockType>;

def Mail_AnswerOp : Mail_Op<"answer", [DfOps_ConsumesLinear]> {
  let arguments = (ins Mail_LetterType:$letter);
}
