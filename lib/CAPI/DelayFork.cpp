//===- DelayFork.cpp - Keeping a fork out of the compiler -----------------===//

#include "DelayFork.h"

#include <pthread.h>

using namespace mlir::dfops;

/// A fork is its writer, and goes first, or busy compilers would starve it.
static pthread_rwlock_t gate =
    PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static thread_local int numDelays = 0;

static void enter() {
  if (numDelays > 0)
    pthread_rwlock_rdlock(&gate);
}

static void leave() {
  if (numDelays > 0)
    pthread_rwlock_unlock(&gate);
}

[[gnu::constructor]] static void watchForks() {
  pthread_atfork(
      [] {
        leave();
        pthread_rwlock_wrlock(&gate);
      },
      [] {
        pthread_rwlock_unlock(&gate);
        enter();
      },
      [] {
        // The parent's threads may be in line for it.
        gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
        enter();
      });
}

DelayFork::DelayFork() {
  if (++numDelays == 1)
    enter();
}

DelayFork::~DelayFork() {
  if (numDelays == 1)
    leave();
  --numDelays;
}

AllowFork::AllowFork() { leave(); }
AllowFork::~AllowFork() { enter(); }
