//===- Protobuf.cpp - Debian's libprotobuf.a in a shared library ----------===//
//
// That archive is compiled for executables. Its arenas address their
// thread-local cache in a way that no shared library can, so these definitions
// keep their object file out. None can run: they leave out what constructs an
// arena, and code that tried would not link.
//
//===----------------------------------------------------------------------===//

#include <google/protobuf/arena.h>

#include <cstdio>
#include <cstdlib>

/// What the archive's `stderr` is renamed to, since it must be in this library.
extern "C" FILE *dfopsProtobufLog;
FILE *dfopsProtobufLog = stderr;

using google::protobuf::Arena;
using google::protobuf::internal::SerialArena;
using google::protobuf::internal::ThreadSafeArena;

void *Arena::AllocateAlignedWithHook(size_t, const std::type_info *) {
  std::abort();
}
void *Arena::AllocateAlignedWithHookForArray(size_t, const std::type_info *) {
  std::abort();
}
std::pair<void *, SerialArena::CleanupNode *>
Arena::AllocateAlignedWithCleanup(size_t, const std::type_info *) {
  std::abort();
}

__thread ThreadSafeArena::ThreadCache ThreadSafeArena::thread_cache_;
ThreadSafeArena::~ThreadSafeArena() { std::abort(); }
void ThreadSafeArena::AddCleanup(void *, void (*)(void *)) { std::abort(); }
uint64_t ThreadSafeArena::SpaceAllocated() const { std::abort(); }
uint64_t ThreadSafeArena::SpaceUsed() const { std::abort(); }
