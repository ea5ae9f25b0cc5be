//===- Parts.cpp - A module in parts that compile apart -------------------===//

#include "Parts.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using mlir::dfops::Parts;

/// Instructions that repay a part's own context and pipeline.
static constexpr size_t kLeastHot = 1500, kLeastCold = 20'000;
static constexpr size_t kMostPartsOfAKind = 16;
/// Each part sees the contents of a constant up to this size.
static constexpr uint64_t kMostCopiedBytes = 1024;

static bool canCut(Module &module) {
  return module.alias_empty() && module.ifunc_empty() &&
         module.getComdatSymbolTable().empty() &&
         module.getModuleInlineAsm().empty() &&
         none_of(module, [](Function &function) {
           return any_of(function, std::mem_fn(&BasicBlock::hasAddressTaken));
         });
}

/// Joins each function with those that may be inlined into it.
static IntEqClasses groupFunctions(Module &module) {
  DenseMap<Function *, unsigned> numbers;
  for (auto [number, function] : enumerate(module))
    numbers[&function] = number;
  IntEqClasses groups(numbers.size());
  for (Function &caller : module) {
    if (caller.hasOptNone())
      continue;
    for (Instruction &instruction : instructions(caller))
      if (auto *call = dyn_cast<CallBase>(&instruction))
        if (Function *callee = call->getCalledFunction();
            callee && !callee->isDeclaration() &&
            !callee->hasFnAttribute(llvm::Attribute::NoInline))
          groups.join(numbers[&caller], numbers[callee]);
  }
  groups.compress();
  return groups;
}

/// Under a name that cannot hide a function of the C library.
static void share(GlobalObject &symbol) {
  if (symbol.hasLocalLinkage())
    symbol.setName("dfops.local." + symbol.getName());
  if (symbol.hasLocalLinkage() || symbol.hasLinkOnceLinkage())
    symbol.setLinkage(GlobalValue::ExternalLinkage);
  // The parts may lie far apart in memory.
  symbol.setVisibility(GlobalValue::DefaultVisibility);
  symbol.setDSOLocal(false);
}

Parts::Parts(Module &module) {
  if (!canCut(module))
    return;
  IntEqClasses groups = groupFunctions(module);
  std::vector<std::pair<size_t, unsigned>> byKind[2];
  std::vector<size_t> sizes(groups.getNumClasses());
  std::vector<bool> isGroupCold(sizes.size());
  for (auto [number, function] : enumerate(module)) {
    sizes[groups[number]] += function.getInstructionCount();
    isGroupCold[groups[number]] = function.hasOptNone();
  }
  for (auto [group, size] : enumerate(sizes))
    if (size > 0)
      byKind[isGroupCold[group]].emplace_back(size, group);

  std::vector<size_t> partOfGroup(sizes.size());
  for (auto [isCold, all] : enumerate(byKind)) {
    if (all.empty())
      continue;
    std::vector<size_t> loads(std::clamp<size_t>(
        sum_of(make_first_range(all)) / (isCold ? kLeastCold : kLeastHot), 1,
        std::min(kMostPartsOfAKind, all.size())));
    sort(all, std::greater());
    for (auto [size, group] : all) {
      auto lightest = min_element(loads);
      *lightest += size;
      partOfGroup[group] = cold.size() + (lightest - loads.begin());
    }
    cold.resize(cold.size() + loads.size(), isCold);
  }
  if (size() == 1)
    return;
  for (unsigned number : seq(module.size()))
    owners.push_back(partOfGroup[groups[number]]);

  auto isInlinedOnly = [&](Function &function) {
    return !function.hasFnAttribute(llvm::Attribute::NoInline) &&
           all_of(function.uses(), [](Use &use) {
             auto *call = dyn_cast<CallBase>(use.getUser());
             return call && call->isCallee(&use) &&
                    !call->getFunction()->hasOptNone();
           });
  };
  for (GlobalObject &symbol : module.global_objects())
    if (auto *function = dyn_cast<Function>(&symbol);
        !symbol.isDeclaration() && !(function && isInlinedOnly(*function)))
      share(symbol);
  raw_svector_ostream stream(bitcode);
  WriteBitcodeToFile(module, stream);
}

Expected<std::unique_ptr<Module>> Parts::load(size_t part,
                                              LLVMContext &context) const {
  context.setDiscardValueNames(true);
  Expected<std::unique_ptr<Module>> loaded =
      getLazyBitcodeModule(MemoryBufferRef(bitcode, "dfops"), context);
  if (!loaded)
    return loaded;
  Module &module = **loaded;
  for (auto [function, owner] : zip(module, owners))
    if (owner != part && !function.isDeclaration())
      function.deleteBody();
  if (Error error = module.materializeAll())
    return error;
  // The last part defines the data.
  for (GlobalVariable &data : make_early_inc_range(module.globals())) {
    if (part + 1 == size() || data.isDeclaration())
      continue;
    if (data.use_empty()) {
      data.eraseFromParent();
    } else if (data.isConstant() && !isCold(part) &&
               module.getDataLayout().getTypeAllocSize(data.getValueType()) <=
                   kMostCopiedBytes) {
      data.setLinkage(GlobalValue::AvailableExternallyLinkage);
    } else {
      data.setInitializer(nullptr);
      data.setLinkage(GlobalValue::ExternalLinkage);
    }
  }
  for (Function &function : make_early_inc_range(module))
    if (function.isDeclaration() && function.use_empty())
      function.eraseFromParent();
  return loaded;
}
