//===- Fork.cpp - Telling a process from its parent -----------------------===//

#include "Fork.h"

#include <pthread.h>

/// Changes only while the process has one thread.
static uint64_t generation = 0;

[[gnu::constructor]] static void countForks() {
  pthread_atfork(nullptr, nullptr, [] { ++generation; });
}

uint64_t dfops::runtime::getForkGeneration() { return generation; }
