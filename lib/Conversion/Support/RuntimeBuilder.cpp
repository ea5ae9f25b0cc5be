//===- RuntimeBuilder.cpp - Building calls into the runtime ---------------===//

#include "RuntimeBuilder.h"

#include "Foreign.h"

#include "DfOps/Dialect/DfOps/Families/Lists.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dfops;

bool dfops::isObject(Type type) {
  return isa<UnrankedTensorType, PromiseType, ListType, ArrayType, StackType,
             rt::ObjectType>(type) ||
         holdsStrings(type);
}

bool dfops::isDense(Type type) {
  return isa<RankedTensorType>(type) && !isObject(type);
}

Type dfops::getPortableType(Type type) {
  if (!isDense(type))
    return type;
  return hasRankZero(type) ? getElementTypeOrSelf(type)
                           : rt::ObjectType::get(type.getContext());
}

SmallVector<int64_t> dfops::encodeType(Type valueType) {
  TensorType type = asTensorType(valueType);
  if (!type.hasRank())
    return {getDType(type), DFOPS_UNKNOWN_SIZE};
  SmallVector<int64_t> encoded = {getDType(type), type.getRank()};
  for (int64_t dim : type.getShape())
    encoded.push_back(ShapedType::isDynamic(dim) ? DFOPS_UNKNOWN_SIZE : dim);
  return encoded;
}

static std::string describeLocation(Location loc) {
  return TypeSwitch<LocationAttr, std::string>(loc)
      .Case([](FileLineColRange file) {
        return (file.getFilename().getValue() + ":" +
                Twine(file.getStartLine()) + ":" + Twine(file.getStartColumn()))
            .str();
      })
      .Case([](NameLoc name) {
        std::string text = ("\"" + name.getName().getValue() + "\"").str();
        return isa<UnknownLoc>(name.getChildLoc())
                   ? text
                   : describeLocation(name.getChildLoc()) + " " + text;
      })
      .Case([](CallSiteLoc call) { return describeLocation(call.getCallee()); })
      .Case([](FusedLoc fused) {
        return fused.getLocations().empty()
                   ? "<unknown>"
                   : describeLocation(fused.getLocations().front());
      })
      .Default(std::string("<unknown>"));
}

rt::CallOp RuntimeBuilder::call(const RuntimeFunction &function,
                                ValueRange arguments, ValueRange values,
                                TypeRange outputs) {
  SmallVector<Value> all;
  if (function.takesTask)
    all.push_back(task());
  if (function.takesSite)
    all.push_back(site());
  llvm::append_range(all, arguments);
  assert(all.size() + function.takesValues + function.takesResults ==
             function.numParameters &&
         "the call does not match the ABI");
  Type returned =
      function.resultBits ? getIntegerType(function.resultBits) : Type();
  auto op =
      rt::CallOp::create(*this, returned, outputs, function.name, all, values,
                         function.takesValues, function.takesResults);
  if (function.canFail)
    rt::CheckOp::create(*this, op.getReturned());
  return op;
}

SmallVector<Value>
RuntimeBuilder::callForValues(const RuntimeFunction &function,
                              ValueRange arguments, TypeRange types) {
  return fromPortable(
      call(function, arguments, {}, llvm::map_to_vector(types, getPortableType))
          .getOutputs(),
      types);
}

void RuntimeBuilder::raise(DfOpsStatus code, StringRef message) {
  call(DFOPS_RUNTIME(dfopsRaise), {constant(code), text(message)});
  rt::CheckOp::create(*this, constant(code, 32));
}

void RuntimeBuilder::ifRarely(Value condition, function_ref<void()> body) {
  auto branch = scf::IfOp::create(
      *this, LLVM::ExpectOp::create(*this, condition, constant(0, 1)));
  InsertionGuard guard(*this);
  setInsertionPoint(branch.thenYield());
  body();
}

void RuntimeBuilder::requireStack(Value top, Value bytes, StringRef message) {
  Value depth = LLVM::PtrToIntOp::create(*this, getI64Type(), top);
  Value limit = LLVM::LoadOp::create(
      *this, getI64Type(),
      fieldAddress(task(), offsetof(DfOpsTask, stackLimit)));
  if (bytes)
    limit = arith::AddIOp::create(*this, limit, bytes);
  ifRarely(
      arith::CmpIOp::create(*this, arith::CmpIPredicate::ult, depth, limit),
      [&] { raise(DFOPS_RESOURCE_EXHAUSTED, message); });
}

Value RuntimeBuilder::task() {
  return rt::TaskOp::create(*this, getPointerType());
}
Value RuntimeBuilder::site() { return text(describeLocation(getLoc())); }
Value RuntimeBuilder::text(StringRef text) {
  return rt::TextOp::create(*this, getPointerType(), text);
}

Value RuntimeBuilder::constant(int64_t value, unsigned bits) {
  return arith::ConstantIntOp::create(*this, value, bits);
}

SmallVector<Value> RuntimeBuilder::constants(ArrayRef<int64_t> values) {
  return llvm::map_to_vector(values,
                             [&](int64_t value) { return constant(value); });
}

Value RuntimeBuilder::null(Type type) {
  return retype(LLVM::ZeroOp::create(*this, getPointerType()), type);
}

Value RuntimeBuilder::placeholder(Type type) {
  if (isa<rt::ObjectType, LLVM::LLVMPointerType>(type) || involvesDfOps(type) ||
      isObject(type))
    return null(type);
  // Returning one of these copies as much as its rank says.
  if (auto unranked = dyn_cast<UnrankedMemRefType>(type))
    return memref::CastOp::create(
        *this, type,
        placeholder(unranked.cloneWith(ArrayRef<int64_t>(),
                                       unranked.getElementType())));
  return ub::PoisonOp::create(*this, type);
}

Value RuntimeBuilder::retype(Value value, Type type) {
  return value.getType() == type
             ? value
             : UnrealizedConversionCastOp::create(*this, type, value)
                   .getResult(0);
}

Value RuntimeBuilder::allocateOnStack(MemRefType type) {
  auto function =
      getInsertionBlock()->getParent()->getParentOfType<func::FuncOp>();
  RuntimeBuilder entry(&function.front().front());
  int64_t bytes =
      type.getNumElements() * *getLayoutBytes(type.getElementType());
  Value memory =
      LLVM::AllocaOp::create(entry, getPointerType(), getI8Type(),
                             entry.constant(bytes), bytes >= 256 ? 64 : 8);
  return rt::ViewOp::create(*this, type, memory);
}

Value RuntimeBuilder::fieldAddress(Value base, size_t offset) {
  return LLVM::GEPOp::create(
      *this, getPointerType(), getI8Type(), retype(base, getPointerType()),
      ArrayRef<LLVM::GEPArg>{int32_t(offset)}, LLVM::GEPNoWrapFlags::inbounds);
}

static unsigned getNaturalAlignment(Type type) {
  return type.isIntOrFloat() ? type.getIntOrFloatBitWidth() / 8
                             : sizeof(void *);
}

Value RuntimeBuilder::loadAtomic(Type type, Value address,
                                 LLVM::AtomicOrdering ordering) {
  auto load =
      LLVM::LoadOp::create(*this, type, address, getNaturalAlignment(type));
  load.setOrdering(ordering);
  return load;
}

void RuntimeBuilder::storeAtomic(Value value, Value address,
                                 LLVM::AtomicOrdering ordering) {
  LLVM::StoreOp::create(*this, value, address,
                        getNaturalAlignment(value.getType()))
      .setOrdering(ordering);
}

std::pair<Value, Value>
RuntimeBuilder::compareAndSwap(Value address, Value expected, Value desired) {
  Value outcome = LLVM::AtomicCmpXchgOp::create(
      *this, address, expected, desired, LLVM::AtomicOrdering::seq_cst,
      LLVM::AtomicOrdering::seq_cst);
  Value old =
      LLVM::ExtractValueOp::create(*this, outcome, ArrayRef<int64_t>{0});
  return {old,
          LLVM::ExtractValueOp::create(*this, outcome, ArrayRef<int64_t>{1})};
}

Value RuntimeBuilder::deadline(WaitOpInterface wait) {
  Value timeout = wait.getTimeout();
  if (IntegerAttr fixed = wait.getTimeoutMsAttr(); fixed && fixed.getInt() >= 0)
    timeout = constant(fixed.getInt());
  return timeout ? deadline(timeout) : constant(DFOPS_NO_DEADLINE);
}

Value RuntimeBuilder::deadline(Value milliseconds) {
  return call(DFOPS_RUNTIME(dfopsDeadline), milliseconds, {}, getI64Type())
      .getOutputs()
      .front();
}

Value RuntimeBuilder::lend(Value value) {
  // Forgetting the rank would freeze the tensor for nothing.
  if (auto cast = value.getDefiningOp<tensor::CastOp>();
      cast && isa<UnrankedTensorType>(value.getType()))
    value = cast.getSource();
  if (isObject(value.getType()) || isa<ShapedType>(value.getType()))
    return value;
  return tensor::FromElementsOp::create(*this, asTensorType(value.getType()),
                                        value);
}

Value RuntimeBuilder::freeze(Value value) {
  if (isObject(value.getType()))
    return value;
  rt::CallOp op =
      call(DFOPS_RUNTIME(dfopsFreeze), lend(value), {}, getObjectType());
  op.setConsumesTensor(true);
  return op.getOutputs().front();
}

Value RuntimeBuilder::toPortable(Value value) {
  if (!isDense(value.getType()))
    return value;
  return hasRankZero(value.getType())
             ? tensor::ExtractOp::create(*this, value, ValueRange())
             : freeze(value);
}

SmallVector<Value> RuntimeBuilder::toPortable(ValueRange values) {
  return llvm::map_to_vector(values,
                             [&](Value value) { return toPortable(value); });
}

Value RuntimeBuilder::fromPortable(Value value, Type type) {
  if (!isDense(type))
    return value;
  return hasRankZero(type) ? tensor::FromElementsOp::create(*this, type, value)
                           : fromObject(value, type);
}

SmallVector<Value> RuntimeBuilder::fromPortable(ValueRange values,
                                                TypeRange types) {
  SmallVector<Value> results;
  for (auto [value, type] : llvm::zip_equal(values, types))
    results.push_back(fromPortable(value, type));
  return results;
}

Value RuntimeBuilder::fromObject(Value object, Type type) {
  return isObject(type) ? retype(object, type)
                        : rt::ViewOp::create(*this, type, object);
}
