//===- ModuleBuilder.cpp - The globals and glue of a compiled module ------===//

#include "ModuleBuilder.h"

#include "../Support/ModuleInfo.h"

#include "DfOps/Runtime/ABI.h"
#include "DfOps/Transforms/Passes.h"
#include "DfOps/Transforms/Placement/Travel.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace mlir::dfops;

static constexpr StringLiteral kTextPool = "dfops.text",
                               kDescriptor = "dfops_module";

static Type getPointerType(Builder &builder) {
  return builder.getType<LLVM::LLVMPointerType>();
}
static std::string getBodyName(StringRef function) {
  return (function + ".body").str();
}

static Value addressOf(ImplicitLocOpBuilder &builder, StringRef symbol) {
  return LLVM::AddressOfOp::create(builder, getPointerType(builder), symbol);
}

Value dfops::createWord(ImplicitLocOpBuilder &builder, int64_t value) {
  return LLVM::ConstantOp::create(builder, builder.getI64Type(), value);
}

Value dfops::offsetBytes(ImplicitLocOpBuilder &builder, Value base,
                         size_t offset) {
  if (offset == 0)
    return base;
  return LLVM::GEPOp::create(builder, base.getType(), builder.getI8Type(), base,
                             ArrayRef<LLVM::GEPArg>{int32_t(offset)},
                             LLVM::GEPNoWrapFlags::inbounds);
}

Value dfops::loadValue(ImplicitLocOpBuilder &builder, Value array, size_t index,
                       Type type) {
  Value address = offsetBytes(builder, array, index * sizeof(DfOpsValue));
  if (type.isInteger(1))
    return LLVM::TruncOp::create(
        builder, type,
        LLVM::LoadOp::create(builder, builder.getI8Type(), address));
  return LLVM::LoadOp::create(builder, type, address);
}

void dfops::storeValue(ImplicitLocOpBuilder &builder, Value array, size_t index,
                       Value value) {
  if (value.getType().isInteger(1))
    value = LLVM::ZExtOp::create(builder, builder.getI8Type(), value);
  LLVM::StoreOp::create(
      builder, value, offsetBytes(builder, array, index * sizeof(DfOpsValue)));
}

size_t ModuleBuilder::addText(StringRef text) {
  auto [entry, isNew] = textOffsets.try_emplace(text, textPool.size());
  if (isNew)
    textPool.append(text).push_back('\0');
  return entry->second;
}

Value ModuleBuilder::getTextPool(ImplicitLocOpBuilder &builder) {
  return addressOf(builder, kTextPool);
}

Value ModuleBuilder::getBody(ImplicitLocOpBuilder &builder,
                             StringAttr function) {
  bodies.insert(function);
  return addressOf(builder, getBodyName(function));
}

Value ModuleBuilder::getDescriptor(ImplicitLocOpBuilder &builder) {
  return addressOf(builder, kDescriptor);
}

Value ModuleBuilder::call(ImplicitLocOpBuilder &builder, StringRef name,
                          Type result, ValueRange arguments) {
  auto type = LLVM::LLVMFunctionType::get(
      result ? result : builder.getType<LLVM::LLVMVoidType>(),
      llvm::to_vector(arguments.getTypes()));
  runtimeFunctions[builder.getStringAttr(name)] = type;
  auto call = LLVM::CallOp::create(builder, type, name, arguments);
  return result ? call.getResult() : nullptr;
}

void ModuleBuilder::defineTable(
    StringRef name, LLVM::Linkage linkage,
    function_ref<Fields(ImplicitLocOpBuilder &)> buildFields) {
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(module.getLoc(), module.getBody());
  auto global =
      LLVM::GlobalOp::create(builder, builder.getI64Type(), /*isConstant=*/true,
                             linkage, name, Attribute(), alignof(int64_t));
  builder.createBlock(&global.getInitializerRegion());
  Fields fields = buildFields(builder);
  auto type = LLVM::LLVMStructType::getLiteral(
      builder.getContext(), llvm::to_vector(ValueRange(fields).getTypes()));
  global.setGlobalType(type);
  Value table = LLVM::PoisonOp::create(builder, type);
  for (auto [i, field] : llvm::enumerate(fields))
    table = LLVM::InsertValueOp::create(builder, table, field,
                                        ArrayRef<int64_t>{int64_t(i)});
  LLVM::ReturnOp::create(builder, table);
}

Value ModuleBuilder::getTable(
    ImplicitLocOpBuilder &builder, Attribute key,
    function_ref<Fields(ImplicitLocOpBuilder &)> buildFields) {
  auto [entry, isNew] = tableNames.try_emplace(
      key, "dfops.table." + std::to_string(tableNames.size()));
  std::string name = entry->second;
  if (isNew)
    defineTable(name, LLVM::Linkage::Private, buildFields);
  return addressOf(builder, name);
}

Value ModuleBuilder::getWordTable(ImplicitLocOpBuilder &builder,
                                  ArrayRef<int64_t> words) {
  return getTable(builder, builder.getDenseI64ArrayAttr(words),
                  [&](ImplicitLocOpBuilder &table) {
                    return llvm::map_to_vector(words, [&](int64_t word) {
                      return createWord(table, word);
                    });
                  });
}

Value ModuleBuilder::getTypeTable(ImplicitLocOpBuilder &builder,
                                  ArrayAttr types) {
  return getTable(builder, types, [&](ImplicitLocOpBuilder &table) {
    Fields fields;
    for (auto encoded : types.getAsRange<DenseI64ArrayAttr>())
      fields.append({createWord(table, encoded[0]),
                     createWord(table, encoded[1]),
                     getWordTable(table, encoded.asArrayRef().drop_front(2))});
    return fields;
  });
}

void ModuleBuilder::appendField(ImplicitLocOpBuilder &builder, Attribute field,
                                Fields &fields) {
  if (auto integer = dyn_cast<IntegerAttr>(field))
    fields.push_back(createWord(builder, integer.getInt()));
  else if (auto text = dyn_cast<StringAttr>(field))
    fields.push_back(offsetBytes(builder, getTextPool(builder), addText(text)));
  else if (auto function = dyn_cast<FlatSymbolRefAttr>(field))
    fields.push_back(getBody(builder, function.getAttr()));
  else if (auto words = dyn_cast<DenseI64ArrayAttr>(field))
    fields.append(
        {createWord(builder, words.size()), getWordTable(builder, words)});
  else
    fields.append({createWord(builder, int64_t(cast<ArrayAttr>(field).size())),
                   getTypeTable(builder, cast<ArrayAttr>(field))});
}

/// An `index` is the only type of a slot that LLVM spells otherwise.
static Type getSlotType(Type type) {
  return type.isIndex() ? IntegerType::get(type.getContext(), 64) : type;
}

static Value retype(ImplicitLocOpBuilder &builder, Value value, Type type) {
  return value.getType() == type
             ? value
             : UnrealizedConversionCastOp::create(builder, type, value)
                   .getResult(0);
}

/// Returns the status, unless the function has none, and then the results.
static SmallVector<Value> callForResults(ImplicitLocOpBuilder &builder,
                                         FunctionOpInterface function,
                                         ValueRange arguments) {
  if (auto kept = dyn_cast<func::FuncOp>(*function))
    return func::CallOp::create(builder, kept, arguments).getResults();
  Value packed = LLVM::CallOp::create(
                     builder, cast<LLVM::LLVMFuncOp>(*function), arguments)
                     .getResult();
  if (!packed)
    return {};
  auto fields = dyn_cast<LLVM::LLVMStructType>(packed.getType());
  if (!fields)
    return {packed};
  return llvm::map_to_vector(
      llvm::seq<int64_t>(fields.getBody().size()), [&](int64_t i) -> Value {
        return LLVM::ExtractValueOp::create(builder, packed, ArrayRef(i));
      });
}

void ModuleBuilder::defineBody(FunctionOpInterface function) {
  ImplicitLocOpBuilder builder(function.getLoc(), function);
  Type pointer = getPointerType(builder);
  auto body = LLVM::LLVMFuncOp::create(
      builder, getBodyName(function.getName()),
      LLVM::LLVMFunctionType::get(builder.getI32Type(),
                                  {pointer, pointer, pointer}),
      LLVM::Linkage::Internal);
  if (auto callee = dyn_cast<LLVM::LLVMFuncOp>(*function);
      callee && callee.isOptimizeNone()) {
    body.setOptimizeNone(true);
    body.setNoInline(true);
  }
  builder.setInsertionPointToStart(body.addEntryBlock(builder));
  SmallVector<Value> arguments = {body.getArgument(0)};
  for (auto [i, type] :
       llvm::enumerate(function.getArgumentTypes().drop_front()))
    arguments.push_back(retype(
        builder, loadValue(builder, body.getArgument(1), i, getSlotType(type)),
        type));
  SmallVector<Value> results = callForResults(builder, function, arguments);
  if (results.empty())
    results.push_back(
        LLVM::ConstantOp::create(builder, builder.getI32Type(), DFOPS_OK));
  for (auto [i, result] : llvm::enumerate(llvm::drop_begin(results)))
    storeValue(builder, body.getArgument(2), i,
               retype(builder, result, getSlotType(result.getType())));
  LLVM::ReturnOp::create(builder, results.front());
}

void ModuleBuilder::finish(LLVM::Linkage linkage) {
  defineTable(kDescriptor, linkage, [&](ImplicitLocOpBuilder &builder) {
    Fields descriptor = {createWord(builder, DFOPS_ABI_VERSION)};
    for (StringRef name : {kResourcesAttr, kEntryPointsAttr, kKernelsAttr,
                           kImagesAttr, kJobsAttr, kTripsAttr}) {
      auto entries = cast_or_null<ArrayAttr>(module->removeAttr(name));
      defineTable(name, LLVM::Linkage::Private,
                  [&](ImplicitLocOpBuilder &table) {
                    Fields fields;
                    for (Attribute entry :
                         entries ? entries.getValue() : ArrayRef<Attribute>())
                      for (Attribute field : cast<ArrayAttr>(entry))
                        appendField(table, field, fields);
                    return fields;
                  });
      descriptor.append(
          {createWord(builder, entries ? int64_t(entries.size()) : 0),
           addressOf(builder, name)});
    }
    for (StringRef name : {kNumGpusAttr, kEmulatesGpusAttr, kKernelTextsAttr,
                           kFingerprintAttr}) {
      Attribute field = module->removeAttr(name);
      appendField(builder, field ? field : builder.getI64IntegerAttr(0),
                  descriptor);
    }
    return descriptor;
  });

  SymbolTable symbols(module);
  for (StringAttr name : bodies)
    defineBody(symbols.lookup<FunctionOpInterface>(name));
  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(module.getLoc(), module.getBody());
  LLVM::GlobalOp::create(
      builder, LLVM::LLVMArrayType::get(builder.getI8Type(), textPool.size()),
      /*isConstant=*/true, LLVM::Linkage::Private, kTextPool,
      builder.getStringAttr(textPool));
  for (auto [name, type] : runtimeFunctions)
    if (!symbols.lookup(name))
      LLVM::LLVMFuncOp::create(builder, name, type).setNoUnwind(true);
}
