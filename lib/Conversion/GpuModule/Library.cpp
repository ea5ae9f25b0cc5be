//===- Library.cpp - The runtime, as a kernel sees it ---------------------===//

#include "Library.h"

#include "DfOps/Runtime/ABI.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir::dfops;

// A thread's task is the address of the launch's fault, and then a fault of its
// own. The text below counts in their words.
static_assert(sizeof(void *) + sizeof(DfOpsFault) ==
              kDeviceTaskWords * sizeof(int64_t));
static_assert(offsetof(DfOpsFault, limit) == 4 * sizeof(int64_t));
static_assert(DFOPS_ABORTED == 10 && DFOPS_OUT_OF_RANGE == 11 &&
              DFOPS_UNWINDING == -1);

static constexpr const char *kErrors = R"(
!fault = !llvm.struct<(i64, ptr, ptr, ptr, i64)>

func.func private @begin(%task: !llvm.ptr, %fault: !llvm.ptr) {
  llvm.store %fault, %task : !llvm.ptr, !llvm.ptr
  return
}

// The first thread that fails reports its error.
func.func private @end(%task: !llvm.ptr, %status: i32) {
  %ok = arith.constant 0 : i32
  %none = arith.constant 0 : i64
  %failed = arith.cmpi sgt, %status, %ok : i32
  scf.if %failed {
    %shared = llvm.load %task : !llvm.ptr -> !llvm.ptr
    %code = arith.extsi %status : i32 to i64
    %swap = llvm.cmpxchg %shared, %none, %code monotonic monotonic : !llvm.ptr, i64
    %first = llvm.extractvalue %swap[1] : !llvm.struct<(i64, i1)>
    scf.if %first {
      %from = llvm.getelementptr %task[2] : (!llvm.ptr) -> !llvm.ptr, i64
      %to = llvm.getelementptr %shared[1] : (!llvm.ptr) -> !llvm.ptr, i64
      %details = llvm.load %from : !llvm.ptr -> !llvm.struct<(ptr, ptr, ptr, i64)>
      llvm.store %details, %to : !llvm.struct<(ptr, ptr, ptr, i64)>, !llvm.ptr
    }
  }
  return
}

func.func private @dfopsDevicePoll(%task: !llvm.ptr) -> i32 {
  %none = arith.constant 0 : i64
  %shared = llvm.load %task : !llvm.ptr -> !llvm.ptr
  %code = llvm.load %shared atomic monotonic {alignment = 8} : !llvm.ptr -> i64
  %cancelled = arith.cmpi ne, %code, %none : i64
  %status = arith.extsi %cancelled : i1 to i32
  return %status : i32
}

func.func private @fail(%task: !llvm.ptr, %code: i64, %site: !llvm.ptr, %message: !llvm.ptr, %variable: !llvm.ptr, %limit: i64) -> i32 {
  %0 = llvm.mlir.poison : !fault
  %1 = llvm.insertvalue %code, %0[0] : !fault
  %2 = llvm.insertvalue %site, %1[1] : !fault
  %3 = llvm.insertvalue %message, %2[2] : !fault
  %4 = llvm.insertvalue %variable, %3[3] : !fault
  %5 = llvm.insertvalue %limit, %4[4] : !fault
  %own = llvm.getelementptr %task[1] : (!llvm.ptr) -> !llvm.ptr, i64
  llvm.store %5, %own : !fault, !llvm.ptr
  %status = arith.trunci %code : i64 to i32
  return %status : i32
}

func.func private @dfopsRaise(%task: !llvm.ptr, %site: !llvm.ptr, %code: i64, %message: !llvm.ptr) {
  %null = llvm.mlir.zero : !llvm.ptr
  %status = call @fail(%task, %code, %site, %message, %null, %code) : (!llvm.ptr, i64, !llvm.ptr, !llvm.ptr, !llvm.ptr, i64) -> i32
  return
}

// Nothing is under way on the host, so a variable that seems to have no value has none.
func.func private @dfopsVariableRequire(%task: !llvm.ptr, %site: !llvm.ptr, %variable: !llvm.ptr, %code: i64) -> i32 {
  %status = call @fail(%task, %code, %site, %site, %variable, %code) : (!llvm.ptr, i64, !llvm.ptr, !llvm.ptr, !llvm.ptr, i64) -> i32
  return %status : i32
}

func.func private @dfopsVariableAtLimit(%task: !llvm.ptr, %site: !llvm.ptr, %variable: !llvm.ptr, %limit: i64) -> i32 {
  %code = arith.constant 11 : i64
  %status = call @fail(%task, %code, %site, %site, %variable, %limit) : (!llvm.ptr, i64, !llvm.ptr, !llvm.ptr, !llvm.ptr, i64) -> i32
  return %status : i32
}

// The caller supplies the memory.
func.func private @dfopsSaveError(%task: !llvm.ptr, %site: !llvm.ptr, %saved: !llvm.ptr) -> i32 {
  %own = llvm.getelementptr %task[1] : (!llvm.ptr) -> !llvm.ptr, i64
  %fault = llvm.load %own : !llvm.ptr -> !fault
  llvm.store %fault, %saved : !fault, !llvm.ptr
  %ok = arith.constant 0 : i32
  return %ok : i32
}

func.func private @dfopsRestoreError(%task: !llvm.ptr, %saved: !llvm.ptr) -> i32 {
  %own = llvm.getelementptr %task[1] : (!llvm.ptr) -> !llvm.ptr, i64
  %fault = llvm.load %saved : !llvm.ptr -> !fault
  llvm.store %fault, %own : !fault, !llvm.ptr
  %code = llvm.extractvalue %fault[0] : !fault
  %status = arith.trunci %code : i64 to i32
  return %status : i32
}
)";

static constexpr const char *kMutexes = R"(
// The word is odd while the mutex is held. If it stands still for 2^21 naps, seconds on any GPU,
// the wait is taken for a deadlock.
func.func private @dfopsMutexLock(%task: !llvm.ptr, %site: !llvm.ptr, %word: !llvm.ptr, %deadline: i64) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %shortest = arith.constant 32 : i32
  %longest = arith.constant 4096 : i32
  %patience = arith.constant 2097152 : i32
  cf.br ^look(%shortest, %zero, %zero : i32, i32, i32)
^look(%nap: i32, %last: i32, %stalls: i32):
  %seen = llvm.load %word atomic monotonic {alignment = 4} : !llvm.ptr -> i32
  %held = arith.trunci %seen : i32 to i1
  cf.cond_br %held, ^wait, ^take
^take:
  %mine = arith.addi %seen, %one : i32
  %swap = llvm.cmpxchg %word, %seen, %mine acquire monotonic : !llvm.ptr, i32
  %won = llvm.extractvalue %swap[1] : !llvm.struct<(i32, i1)>
  cf.cond_br %won, ^done(%zero : i32), ^wait
^wait:
  %status = call @dfopsDevicePoll(%task) : (!llvm.ptr) -> i32
  %cancelled = arith.cmpi ne, %status, %zero : i32
  cf.cond_br %cancelled, ^done(%status : i32), ^sleep
^sleep:
  nvvm.nanosleep %nap
  %doubled = arith.addi %nap, %nap : i32
  %longer = arith.minui %doubled, %longest : i32
  %same = arith.cmpi eq, %seen, %last : i32
  %more = arith.addi %stalls, %one : i32
  %count = arith.select %same, %more, %zero : i32
  %stuck = arith.cmpi eq, %count, %patience : i32
  cf.cond_br %stuck, ^abort, ^look(%longer, %seen, %count : i32, i32, i32)
^abort:
  %code = arith.constant 10 : i64
  %minus = arith.constant -1 : i64
  %no_message = llvm.inttoptr %minus : i64 to !llvm.ptr
  call @dfopsRaise(%task, %site, %code, %no_message) : (!llvm.ptr, !llvm.ptr, i64, !llvm.ptr) -> ()
  %aborted = arith.constant 10 : i32
  cf.br ^done(%aborted : i32)
^done(%result: i32):
  return %result : i32
}

func.func private @dfopsMutexUnlock(%word: !llvm.ptr) {
  %one = arith.constant 1 : i32
  %null = llvm.mlir.zero : !llvm.ptr
  %held = llvm.icmp "ne" %word, %null : !llvm.ptr
  scf.if %held {
    %mine = llvm.load %word atomic monotonic {alignment = 4} : !llvm.ptr -> i32
    %free = arith.addi %mine, %one : i32
    llvm.store %free, %word atomic release {alignment = 4} : i32, !llvm.ptr
  }
  return
}
)";

/// {0} is the width in bits, and {1} a limit that leaves room for every thread
/// on a GPU to overshoot. {2} and {3} convert from and to 64 bits.
static constexpr const char *kCounters = R"(
// How many of `wanted` values lie between `old` and the limit.
func.func private @grant{0}(%old: i{0}, %limit: i{0}, %wanted: i{0}) -> i{0} {{
  %reached = arith.minsi %old, %limit : i{0}
  %room = arith.subi %limit, %reached : i{0}
  %granted = arith.minui %room, %wanted : i{0}
  return %granted : i{0}
}

// Advances the counter by up to `wanted`, and returns its old value. An addition may overshoot for
// a moment, so it is used only where nothing could see that.
func.func private @reserve{0}(%counter: !llvm.ptr, %limit: i{0}, %wanted: i{0}, %alone: i1) -> i{0} {{
  %safe = arith.constant {1} : i{0}
  %fits = arith.cmpi slt, %limit, %safe : i{0}
  %adds = arith.andi %alone, %fits : i1
  %first = llvm.load %counter atomic monotonic {{alignment = 8} : !llvm.ptr -> i{0}
  cf.br ^test(%first : i{0})
^test(%seen: i{0}):
  %full = arith.cmpi sge, %seen, %limit : i{0}
  cf.cond_br %full, ^done(%seen : i{0}), ^choose
^choose:
  cf.cond_br %adds, ^add, ^swap
^add:
  %old = llvm.atomicrmw add %counter, %wanted monotonic : !llvm.ptr, i{0}
  %got = call @grant{0}(%old, %limit, %wanted) : (i{0}, i{0}, i{0}) -> i{0}
  %exact = arith.cmpi eq, %got, %wanted : i{0}
  cf.cond_br %exact, ^done(%old : i{0}), ^give_back
^give_back:
  %excess = arith.subi %got, %wanted : i{0}
  %overshot = llvm.atomicrmw add %counter, %excess monotonic : !llvm.ptr, i{0}
  cf.br ^done(%old : i{0})
^swap:
  %step = call @grant{0}(%seen, %limit, %wanted) : (i{0}, i{0}, i{0}) -> i{0}
  %next = arith.addi %seen, %step : i{0}
  %pair = llvm.cmpxchg %counter, %seen, %next monotonic monotonic : !llvm.ptr, i{0}
  %found = llvm.extractvalue %pair[0] : !llvm.struct<(i{0}, i1)>
  %won = llvm.extractvalue %pair[1] : !llvm.struct<(i{0}, i1)>
  cf.cond_br %won, ^done(%seen : i{0}), ^test(%found : i{0})
^done(%result: i{0}):
  return %result : i{0}
}

// The first of a warp's lanes that have one counter and limit reserves for them all. Neither
// `match` nor `shfl` orders memory, so the others' accesses reach its fences through barriers.
func.func private @dfopsDeviceCount{0}(%counter: !llvm.ptr, %wide_limit: i64, %is_alone: i64, %is_ordered: i64) -> i64 {{
  %zero = arith.constant 0 : i32
  %last_lane = arith.constant 31 : i32
  %half = arith.constant 32 : i64
  %limit = arith.{2} %wide_limit : i64 to i{0}
  %address = llvm.ptrtoint %counter : !llvm.ptr to i64
  %active = llvm.call_intrinsic "llvm.nvvm.activemask"() : () -> i32
  %same_counter = nvvm.match.sync any %active, %address : i64 -> i32
  %same_limit = nvvm.match.sync any %active, %wide_limit : i64 -> i32
  %peers = arith.andi %same_counter, %same_limit : i32
  %lower = nvvm.read.ptx.sreg.lanemask.lt : i32
  %ahead = arith.andi %peers, %lower : i32
  %leads = arith.cmpi eq, %ahead, %zero : i32
  %ordered = arith.trunci %is_ordered : i64 to i1
  scf.if %ordered {{
    nvvm.bar.warp.sync %peers : i32
    llvm.fence syncscope("device") seq_cst
  }
  %reserved = scf.if %leads -> i64 {{
    %lanes = llvm.intr.ctpop(%peers) : (i32) -> i32
    %wide_lanes = arith.extui %lanes : i32 to i64
    %wanted = arith.{2} %wide_lanes : i64 to i{0}
    %alone = arith.trunci %is_alone : i64 to i1
    %old = func.call @reserve{0}(%counter, %limit, %wanted, %alone) : (!llvm.ptr, i{0}, i{0}, i1) -> i{0}
    %wide = arith.{3} %old : i{0} to i64
    scf.yield %wide : i64
  } else {{
    scf.yield %half : i64
  }
  scf.if %ordered {{
    llvm.fence syncscope("device") acquire
    nvvm.bar.warp.sync %peers : i32
  }
  %leader = "llvm.intr.cttz"(%peers) <{{is_zero_poison = true}> : (i32) -> i32
  %low = arith.trunci %reserved : i64 to i32
  %shifted = arith.shrui %reserved, %half : i64
  %high = arith.trunci %shifted : i64 to i32
  %base_low = nvvm.shfl.sync idx %peers, %low, %leader, %last_lane : i32 -> i32
  %base_high = nvvm.shfl.sync idx %peers, %high, %leader, %last_lane : i32 -> i32
  %wide_low = arith.extui %base_low : i32 to i64
  %wide_high = arith.extui %base_high : i32 to i64
  %upper = arith.shli %wide_high, %half : i64
  %base = arith.ori %upper, %wide_low : i64
  %place = llvm.intr.ctpop(%ahead) : (i32) -> i32
  %rank = arith.extui %place : i32 to i64
  %offset = call @grant64(%base, %wide_limit, %rank) : (i64, i64, i64) -> i64
  %ticket = arith.addi %base, %offset : i64
  return %ticket : i64
}
)";

static_assert(DFOPS_THREADS_PER_BLOCK == 8 * 32);

static constexpr const char *kGroups = R"(
func.func private @dfopsDeviceSwap32(%bits: i64, %lane_mask: i64) -> i64 {
  %all = arith.constant -1 : i32
  %last_lane = arith.constant 31 : i32
  %own = arith.trunci %bits : i64 to i32
  %mask = arith.trunci %lane_mask : i64 to i32
  %other = nvvm.shfl.sync bfly %all, %own, %mask, %last_lane : i32 -> i32
  %wide = arith.extui %other : i32 to i64
  return %wide : i64
}

func.func private @dfopsDeviceSwap64(%bits: i64, %lane_mask: i64) -> i64 {
  %half = arith.constant 32 : i64
  %own_high = arith.shrui %bits, %half : i64
  %low = call @dfopsDeviceSwap32(%bits, %lane_mask) : (i64, i64) -> i64
  %high = call @dfopsDeviceSwap32(%own_high, %lane_mask) : (i64, i64) -> i64
  %upper = arith.shli %high, %half : i64
  %both = arith.ori %upper, %low : i64
  return %both : i64
}

llvm.mlir.global internal @by_warp() {addr_space = 3 : i32, sym_visibility = "private"} : !llvm.array<8 x i64>

func.func private @dfopsDeviceSpreadWarps(%bits: i64) -> i64 {
  %zero = arith.constant 0 : i32
  %warps = arith.constant 8 : i32
  %lanes = arith.constant 32 : i32
  %shared = llvm.mlir.addressof @by_warp : !llvm.ptr<3>
  %thread = nvvm.read.ptx.sreg.tid.x : i32
  %lane = arith.remui %thread, %lanes : i32
  %leads = arith.cmpi eq, %lane, %zero : i32
  scf.if %leads {
    %warp = arith.divui %thread, %lanes : i32
    %own = llvm.getelementptr %shared[%warp] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i64
    llvm.store %bits, %own : i64, !llvm.ptr<3>
  }
  nvvm.barrier0
  %source = arith.remui %lane, %warps : i32
  %place = llvm.getelementptr %shared[%source] : (!llvm.ptr<3>, i32) -> !llvm.ptr<3>, i64
  %other = llvm.load %place : !llvm.ptr<3> -> i64
  return %other : i64
}
)";

std::string mlir::dfops::getDeviceLibrary() {
  constexpr int64_t kRoom = 1 << 24;
  return std::string(kErrors) + kMutexes + kGroups +
         llvm::formatv(kCounters, 32, INT32_MAX - kRoom, "trunci", "extsi")
             .str() +
         llvm::formatv(kCounters, 64, INT64_MAX - kRoom, "bitcast", "bitcast")
             .str();
}
