//===- StorageKernels.cpp - The kernels behind variables on a GPU ---------===//

#include "Library.h"

#include "DfOps/Runtime/ABI.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

/// By `DfOpsDType`.
static constexpr const char *kTypes[] = {"i8",   "i8",  "i16", "i32", "i64",
                                         "i8",   "i16", "i32", "i64", "f16",
                                         "bf16", "f32", "f64"};

/// Defines `%new` from `%old` and `%x`, as the host does.
static std::string combine(int64_t combiner, int64_t dtype, const char *type) {
  bool isFloat = dtype >= DFOPS_F16;
  if (combiner == DFOPS_COMBINE_MIN || combiner == DFOPS_COMBINE_MAX)
    return formatv("%wins = arith.{0}, {1} : {2}\n%new = arith.select %wins, "
                   "%x, %old : {2}",
                   isFloat             ? "cmpf olt"
                   : dtype >= DFOPS_U8 ? "cmpi ult"
                                       : "cmpi slt",
                   combiner == DFOPS_COMBINE_MIN ? "%x, %old" : "%old, %x",
                   type);
  if (combiner == DFOPS_COMBINE_DIV && dtype >= DFOPS_U8)
    return formatv("%new = arith.{0} %old, %x : {1}",
                   isFloat ? "divf" : "divui", type);
  // The least integer divided by -1 wraps.
  if (combiner == DFOPS_COMBINE_DIV)
    return formatv(R"(
%minus_one = arith.constant -1 : {0}
%flips = arith.cmpi eq, %x, %minus_one : {0}
%new = scf.if %flips -> {0} {{
  %negative = arith.muli %old, %x : {0}
  scf.yield %negative : {0}
} else {{
  %quotient = arith.divsi %old, %x : {0}
  scf.yield %quotient : {0}
})",
                   type);
  return formatv("%new = arith.{0}{1} %old, %x : {2}",
                 combiner == DFOPS_COMBINE_ADD   ? "add"
                 : combiner == DFOPS_COMBINE_SUB ? "sub"
                                                 : "mul",
                 isFloat ? "f" : "i", type);
}

static std::string at(const char *name, const char *base, const char *index,
                      const char *type) {
  return formatv("{0} = llvm.getelementptr inbounds {1}[{2}] : (!llvm.ptr, "
                 "i64) -> !llvm.ptr, {3}\n",
                 name, base, index, type);
}

/// Defines `%row`, the index at a position.
static std::string loadRow(const char *position) {
  return formatv(R"(
%four = arith.constant 4 : i64
%is_narrow = arith.cmpi eq, %index_size, %four : i64
%row = scf.if %is_narrow -> i64 {{
  {0}
  %narrow = llvm.load %p : !llvm.ptr -> i32
  %wide = arith.extsi %narrow : i32 to i64
  scf.yield %wide : i64
} else {{
  {1}
  %wide = llvm.load %p : !llvm.ptr -> i64
  scf.yield %wide : i64
}
)",
                 at("%p", "%indices", position, "i32"),
                 at("%p", "%indices", position, "i64"));
}

/// For element `%i` of the rows: defines its `%position` and its `%place` in
/// the table.
static std::string locate(const char *type) {
  return "%position = arith.divui %i, %row_size : i64\n%column = arith.remui "
         "%i, %row_size : i64" +
         loadRow("%position") +
         "%start = arith.muli %row, %row_size : i64\n%flat = arith.addi "
         "%start, %column : i64\n" +
         at("%place", "%table", "%flat", type);
}

/// Combines `%x` into `%place`, where duplicate indices may meet.
static std::string scatter(int64_t combiner, int64_t dtype) {
  const char *type = kTypes[dtype];
  int64_t bytes = dfopsElementSize(dtype);
  if (combiner == DFOPS_COMBINE_UPDATE)
    return at("%claim", "%winners", "%row", "i64") + formatv(R"(
%winner = llvm.load %claim : !llvm.ptr -> i64
%is_last = arith.cmpi eq, %winner, %position : i64
scf.if %is_last {{
  llvm.store %x, %place : {0}, !llvm.ptr
})",
                                                             type)
                                                         .str();
  if (bytes >= 4 &&
      (combiner == DFOPS_COMBINE_ADD || combiner == DFOPS_COMBINE_SUB)) {
    // The hardware only adds, so a difference adds the term's negative.
    bool isFloat = dtype >= DFOPS_F16;
    return formatv("%old = arith.constant {0} : {1}\n{2}\n%before = "
                   "llvm.atomicrmw {3} %place, %new monotonic : !llvm.ptr, {1}",
                   isFloat ? "-0.0" : "0", type, combine(combiner, dtype, type),
                   isFloat ? "fadd" : "add");
  }
  return formatv(R"(
%first = llvm.load %place atomic monotonic {{alignment = {3}} : !llvm.ptr -> i{1}
%last = scf.while (%seen = %first) : (i{1}) -> i{1} {{
  %old = arith.bitcast %seen : i{1} to {0}
  {2}
  %bits = arith.bitcast %new : {0} to i{1}
  %pair = llvm.cmpxchg %place, %seen, %bits monotonic monotonic : !llvm.ptr, i{1}
  %found = llvm.extractvalue %pair[0] : !llvm.struct<(i{1}, i1)>
  %lost = arith.cmpi ne, %found, %seen : i{1}
  scf.condition(%lost) %found : i{1}
} do {{
^again(%found: i{1}):
  scf.yield %found : i{1}
})",
                 type, 8 * bytes, combine(combiner, dtype, type), bytes);
}

/// Adds or subtracts the thread's `DFOPS_BYTES_PER_THREAD`.
static std::string update(int64_t combiner, int64_t dtype) {
  const char *type = kTypes[dtype];
  int64_t lanes = DFOPS_BYTES_PER_THREAD / dfopsElementSize(dtype);
  auto access = [&](const char *position, const std::string &whole,
                    int64_t alignment) {
    return at("%to", "%target", position, type) +
           at("%from", "%operand", position, type) +
           formatv(R"(
%old = llvm.load %to {{alignment = {1}} : !llvm.ptr -> {0}
%x = llvm.load %from {{alignment = {1}} : !llvm.ptr -> {0}
{2}
llvm.store %new, %to {{alignment = {1}} : {0}, !llvm.ptr)",
                   whole, alignment, combine(combiner, dtype, whole.c_str()))
               .str();
  };
  return formatv(R"(
%zero = arith.constant 0 : i64
%one = arith.constant 1 : i64
%bytes = arith.constant {0} : i64
%lanes = arith.constant {1} : i64
%start = arith.muli %i, %lanes : i64
%next = arith.addi %start, %lanes : i64
%end = arith.minui %next, %count : i64
%target_bits = llvm.ptrtoint %target : !llvm.ptr to i64
%operand_bits = llvm.ptrtoint %operand : !llvm.ptr to i64
%either = arith.ori %target_bits, %operand_bits : i64
%excess = arith.remui %either, %bytes : i64
%is_aligned = arith.cmpi eq, %excess, %zero : i64
%is_inside = arith.cmpi eq, %end, %next : i64
%is_whole = arith.andi %is_aligned, %is_inside : i1
scf.if %is_whole {{
  {2}
} else {{
  scf.for %j = %start to %end step %one : i64 {{
    {3}
  }
})",
                 DFOPS_BYTES_PER_THREAD, lanes,
                 access("%start", formatv("vector<{0}x{1}>", lanes, type),
                        DFOPS_BYTES_PER_THREAD),
                 access("%j", type, dfopsElementSize(dtype)));
}

std::string mlir::dfops::getStorageKernel(int64_t key,
                                          const std::string &name) {
  int64_t combiner = key >> 8 & 0xff, dtype = key & 0xff;
  const char *type = kTypes[dtype];
  auto load = [&](const char *value, const char *address) {
    return formatv("{0} = llvm.load {1} : !llvm.ptr -> {2}\n", value, address,
                   type)
        .str();
  };
  auto store = [&](const char *value, const char *address) {
    return formatv("\nllvm.store {0}, {1} : {2}, !llvm.ptr", value, address,
                   type)
        .str();
  };
  auto define = [&](std::initializer_list<const char *> pointers,
                    std::initializer_list<const char *> numbers,
                    const std::string &body, const char *status = "%ok") {
    std::string parameters, passing;
    for (const char *pointer : pointers)
      parameters += formatv(", %{0}: !llvm.ptr", pointer);
    for (const char *number : numbers)
      parameters += formatv(", %{0}: i64", number);
    passing.append(pointers.size(), DFOPS_PASS_POINTER)
        .append(numbers.size(), DFOPS_PASS_NUMBER);
    return formatv("func.func private @{0}(%task: !llvm.ptr, %i: i64{1}) -> "
                   "i32 attributes {{dfops_rt.kernel = \"{2}\"} {{\n"
                   "%ok = arith.constant 0 : i32\n{3}\nreturn {4} : i32\n}\n",
                   name, parameters, passing, body, status)
        .str();
  };
  switch (key >> 16) {
  case DFOPS_KERNEL_UPDATE:
    return define({"target", "operand"}, {"count"}, update(combiner, dtype));
  case DFOPS_KERNEL_CHECK:
    return define({"indices"}, {"index_size", "num_rows"},
                  loadRow("%i") +
                      "%outside = arith.cmpi uge, %row, %num_rows : "
                      "i64\n%status = arith.extui %outside : i1 to i32",
                  "%status");
  case DFOPS_KERNEL_GATHER:
    return define({"rows", "table", "indices"}, {"index_size", "row_size"},
                  locate(type) + load("%x", "%place") +
                      at("%to", "%rows", "%i", type) + store("%x", "%to"));
  case DFOPS_KERNEL_CLAIM:
    return define({"winners", "indices"}, {"index_size", "resets"},
                  loadRow("%i") + at("%claim", "%winners", "%row", "i64") + R"(
%is_reset = arith.trunci %resets : i64 to i1
scf.if %is_reset {
  llvm.store %i, %claim atomic monotonic {alignment = 8} : i64, !llvm.ptr
} else {
  %before = llvm.atomicrmw max %claim, %i monotonic : !llvm.ptr, i64
})");
  default:
    return define({"table", "updates", "indices", "winners"},
                  {"index_size", "row_size", "stride"},
                  locate(type) + "%source = arith.muli %i, %stride : i64\n" +
                      at("%from", "%updates", "%source", type) +
                      load("%x", "%from") + scatter(combiner, dtype));
  }
}
