//===- Syntax.h - Pieces of the assembly format ---------------------------===//

#ifndef DFOPS_LIB_DIALECT_DFOPS_SYNTAX_H
#define DFOPS_LIB_DIALECT_DFOPS_SYNTAX_H

#include "mlir/IR/OpImplementation.h"

namespace mlir::dfops {

/// Nothing, or `-> T`, or `-> (T, U)`, whose parentheses are optional.
ParseResult parseArrowTypes(OpAsmParser &parser, SmallVectorImpl<Type> &types);
void printArrowTypes(OpAsmPrinter &printer, Operation *, TypeRange types);

/// `any`, which is a null attribute, or a list of codes.
ParseResult parseErrorCodes(OpAsmParser &parser, ArrayAttr &codes);
void printErrorCodes(OpAsmPrinter &printer, Operation *, ArrayAttr codes);

/// A region whose last `dfops.yield` is implicit where it has no values.
ParseResult parseBody(OpAsmParser &parser, Region &body);
void printBody(OpAsmPrinter &printer, Operation *, Region &body);

/// One string, or a list of them in brackets.
ParseResult parseStrings(OpAsmParser &parser, ArrayAttr &strings);
void printStrings(OpAsmPrinter &printer, Operation *op, ArrayAttr strings);

} // namespace mlir::dfops

#endif // DFOPS_LIB_DIALECT_DFOPS_SYNTAX_H
