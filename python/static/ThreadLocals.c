//===- ThreadLocals.c - What libprotobuf.a needs in static TLS ------------===//
//
// The archive reaches these at a fixed offset from the thread pointer, which
// puts all thread-locals of their library in a space that the whole process
// shares and that has about 1.6 KiB. Beside MLIR's they would take 1 KiB, and
// the import would fail after other libraries had taken theirs.
//
//===----------------------------------------------------------------------===//

// Those of `std::call_once`, through the linker's `--wrap`.
_Thread_local void *onceCallable __asm__("__wrap__ZSt15__once_callable");
_Thread_local void (*onceCall)(void) __asm__("__wrap__ZSt11__once_call");

/// Only an arena would use it: see Protobuf.cpp.
_Thread_local char dfopsUnusedArenaCache;
