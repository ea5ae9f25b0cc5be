//===- Syntax.cpp - Assembly formats that TableGen cannot state -----------===//

#include "Syntax.h"

#include "DfOps/Dialect/DfOps/DfOpsOps.h"

#include "llvm/Support/Threading.h"

using namespace mlir;
using namespace mlir::dfops;

ParseResult dfops::parseArrowTypes(OpAsmParser &parser,
                                   SmallVectorImpl<Type> &types) {
  if (parser.parseOptionalArrow())
    return success();
  if (parser.parseOptionalLParen())
    return parser.parseTypeList(types);
  if (succeeded(parser.parseOptionalRParen()))
    return success();
  return failure(parser.parseTypeList(types) || parser.parseRParen());
}

void dfops::printArrowTypes(OpAsmPrinter &printer, Operation *,
                            TypeRange types) {
  printer.printOptionalArrowTypeList(types);
}

ParseResult dfops::parseErrorCodes(OpAsmParser &parser, ArrayAttr &codes) {
  if (succeeded(parser.parseOptionalKeyword("any")))
    return success();
  SmallVector<Attribute> list;
  auto parseCode = [&]() -> ParseResult {
    SMLoc loc = parser.getCurrentLocation();
    StringRef keyword;
    std::optional<ErrorCode> code;
    if (parser.parseOptionalKeyword(&keyword) ||
        !(code = symbolizeErrorCode(keyword)))
      return parser.emitError(
          loc, "expected 'any' or an error code such as 'out_of_range'");
    list.push_back(ErrorCodeAttr::get(parser.getContext(), *code));
    return success();
  };
  if (parser.parseCommaSeparatedList(parseCode))
    return failure();
  codes = parser.getBuilder().getArrayAttr(list);
  return success();
}

void dfops::printErrorCodes(OpAsmPrinter &printer, Operation *,
                            ArrayAttr codes) {
  if (!codes)
    printer << "any";
  else
    llvm::interleaveComma(codes.getAsRange<ErrorCodeAttr>(), printer,
                          [&](ErrorCodeAttr code) {
                            printer << stringifyErrorCode(code.getValue());
                          });
}

ParseResult dfops::parseStrings(OpAsmParser &parser, ArrayAttr &strings) {
  std::string single;
  if (parser.parseOptionalString(&single))
    return parser.parseAttribute(strings);
  strings = parser.getBuilder().getStrArrayAttr({single});
  return success();
}

void dfops::printStrings(OpAsmPrinter &printer, Operation *op,
                         ArrayAttr strings) {
  printer << (isa<StringType>(op->getResult(0).getType()) ? strings[0]
                                                          : strings);
}

/// A value of the body that an op before it has used.
static Value findUsedOutside(Region &body) {
  Value found;
  auto look = [&](ValueRange values) {
    for (Value value : values)
      for (Operation *user : value.getUsers())
        if (!body.findAncestorOpInRegion(*user))
          found = value;
  };
  body.walk<WalkOrder::PreOrder>([&](Operation *op) {
    look(op->getResults());
    // Those have been looked at.
    if (op->hasTrait<ExitsByYield>())
      return WalkResult::skip();
    for (Region &region : op->getRegions())
      for (Block &block : region)
        look(block.getArguments());
    return WalkResult::advance();
  });
  for (Block &block : body)
    look(block.getArguments());
  return found;
}

/// Ends the last block with a `dfops.yield` unless it has a terminator.
static ParseResult parseBodyWith(OpAsmParser &parser, Region &body,
                                 ArrayRef<OpAsmParser::Argument> arguments) {
  bool isParsed = succeeded(parser.parseRegion(body, arguments));
  // After any later error, a generated parser would free it under that user.
  Value used = isParsed ? findUsedOutside(body) : nullptr;
  if (used)
    emitError(used.getLoc(),
              "this value is used before the region that defines it");
  if (!isParsed || used) {
    for (Block &block : body)
      block.dropAllDefinedValueUses();
    return failure();
  }
  Block &last = body.empty() ? body.emplaceBlock() : body.back();
  if (last.mightHaveTerminator())
    return success();
  OpBuilder builder(parser.getContext());
  last.push_back(YieldOp::create(
      builder, parser.getEncodedSourceLoc(parser.getNameLoc())));
  return success();
}

ParseResult dfops::parseBody(OpAsmParser &parser, Region &body) {
  return parseBodyWith(parser, body, {});
}

void dfops::printBody(OpAsmPrinter &printer, Operation *, Region &body) {
  Operation *end = body.back().getTerminator();
  bool isImplicit = body.hasOneBlock() && isa<YieldOp>(end) &&
                    end->getNumOperands() == 0 && end->getAttrs().empty();
  printer.printRegion(body, /*printEntryBlockArgs=*/false, !isImplicit);
}

ParseResult MutexLockOp::parse(OpAsmParser &parser, OperationState &state) {
  Builder &builder = parser.getBuilder();
  OpAsmParser::UnresolvedOperand operand;
  if (parser.parseOperand(operand) ||
      parser.resolveOperand(operand, builder.getType<MutexType>(),
                            state.operands))
    return failure();
  state.addTypes(builder.getType<LockType>());
  Region *condition = state.addRegion();
  // The timeout reads as well before the condition as after it.
  auto parseTimeout = [&]() -> ParseResult {
    if (state.operands.size() == 1 &&
        succeeded(parser.parseOptionalKeyword("timeout")))
      if (parser.parseOperand(operand) ||
          parser.resolveOperand(operand, builder.getI64Type(), state.operands))
        return failure();
    return parser.parseOptionalAttrDict(state.attributes);
  };
  if (parseTimeout())
    return failure();
  if (parser.parseOptionalKeyword("when"))
    return success();
  return failure(parseBody(parser, *condition) || parseTimeout());
}

void MutexLockOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getMutex();
  if (getTimeout())
    printer << " timeout " << getTimeout();
  if (!getCondition().empty()) {
    printer << " when ";
    printBody(printer, *this, getCondition());
  }
  printer.printOptionalAttrDict((*this)->getAttrs());
}

ParseResult SpawnOp::parse(OpAsmParser &parser, OperationState &state) {
  Builder &builder = parser.getBuilder();
  OpAsmParser::UnresolvedOperand group;
  SmallVector<Type> yielded;
  bool isMember = succeeded(parser.parseOptionalKeyword("in"));
  if (isMember ? parser.parseOperand(group) ||
                     parser.resolveOperand(group, builder.getType<GroupType>(),
                                           state.operands)
               : failed(parseArrowTypes(parser, yielded)))
    return failure();
  if (!isMember)
    state.addTypes(builder.getType<TaskType>(yielded));
  return failure(parseBody(parser, *state.addRegion()) ||
                 parser.parseOptionalAttrDict(state.attributes));
}

void SpawnOp::print(OpAsmPrinter &printer) {
  if (getGroup())
    printer << " in " << getGroup();
  printer.printOptionalArrowTypeList(getYieldedTypes());
  printer << ' ';
  printBody(printer, *this, getBody());
  printer.printOptionalAttrDict((*this)->getAttrs());
}

ParseResult TaskGroupOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::Argument group;
  group.type = parser.getBuilder().getType<GroupType>();
  return failure(parser.parseArgument(group) ||
                 parseBodyWith(parser, *state.addRegion(), group) ||
                 parser.parseOptionalAttrDict(state.attributes));
}

void TaskGroupOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getBody().getArgument(0) << ' ';
  printBody(printer, *this, getBody());
  printer.printOptionalAttrDict((*this)->getAttrs());
}

ParseResult ParallelOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::Argument index;
  index.type = parser.getBuilder().getIndexType();
  OpAsmParser::UnresolvedOperand count;
  Region *body = state.addRegion();
  if (parser.parseArgument(index) || parser.parseKeyword("in") ||
      parser.parseOperand(count) ||
      parser.resolveOperand(count, index.type, state.operands) ||
      parseBodyWith(parser, *body, index))
    return failure();
  return parser.parseOptionalAttrDict(state.attributes);
}

void ParallelOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getBody().getArgument(0) << " in " << getCount();
  printer << ' ';
  printBody(printer, *this, getBody());
  printer.printOptionalAttrDict((*this)->getAttrs());
}

/// The type of an operand that is already defined. The parser cannot be asked,
/// but names it in the diagnostic for a wrong guess, which is intercepted.
static Type findTypeOf(OpAsmParser &parser,
                       const OpAsmParser::UnresolvedOperand &operand) {
  Type type = parser.getBuilder().getType<MutexType>();
  uint64_t thread = llvm::get_threadid();
  ScopedDiagnosticHandler handler(
      parser.getContext(), [&](Diagnostic &mismatch) {
        if (llvm::get_threadid() != thread)
          return failure();
        for (const DiagnosticArgument &argument : mismatch.getArguments())
          if (argument.getKind() ==
              DiagnosticArgument::DiagnosticArgumentKind::Type)
            type = argument.getAsType();
        return success();
      });
  SmallVector<Value> ignored;
  (void)parser.resolveOperand(operand, type, ignored);
  return type;
}

ParseResult ColocateWithOp::parse(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::UnresolvedOperand anchor;
  Type type;
  if (parser.parseOperand(anchor) ||
      (succeeded(parser.parseOptionalColon()) && parser.parseType(type)))
    return failure();
  Region *body = state.addRegion();
  if (parser.resolveOperand(anchor, type ? type : findTypeOf(parser, anchor),
                            state.operands) ||
      parseArrowTypes(parser, state.types) || parseBody(parser, *body))
    return failure();
  return parser.parseOptionalAttrDict(state.attributes);
}

void ColocateWithOp::print(OpAsmPrinter &printer) {
  // Always with the type, since a block may be printed before its dominator.
  printer << ' ' << getAnchor() << " : " << getAnchor().getType();
  printer.printOptionalArrowTypeList(getResultTypes());
  printer << ' ';
  printBody(printer, *this, getBody());
  printer.printOptionalAttrDict((*this)->getAttrs());
}
