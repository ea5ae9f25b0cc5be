//===- PassDetail.h - What the generated pass classes need ----------------===//

#ifndef DFOPS_LIB_CONVERSION_SUPPORT_PASSDETAIL_H
#define DFOPS_LIB_CONVERSION_SUPPORT_PASSDETAIL_H

#include "DfOps/Conversion/Passes.h"
#include "DfOps/Dialect/DfOps/Utils.h"
#include "DfOps/Dialect/Rt/RtOps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#endif // DFOPS_LIB_CONVERSION_SUPPORT_PASSDETAIL_H
