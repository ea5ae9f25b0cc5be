//===- MpiLibrary.cpp - Open MPI, loaded when it is needed ----------------===//

#include "MpiLibrary.h"

#include "../Support/Failure.h"

#include <dlfcn.h>

using namespace dfops::runtime;

// Its plugins find their symbols in the global scope.
MpiLibrary::MpiLibrary()
    : library(dlopen("libmpi.so.40", RTLD_NOW | RTLD_GLOBAL)) {
  if (!library)
    raise(DFOPS_UNAVAILABLE,
          "a cluster of processes needs Open MPI: ", dlerror());
#define DFOPS_LOAD(name)                                                       \
  name = reinterpret_cast<decltype(name)>(findSymbol("MPI_" #name));
  DFOPS_MPI_FUNCTIONS(DFOPS_LOAD)
#undef DFOPS_LOAD
  int isStarted = 0, level = MPI_THREAD_SINGLE;
  Initialized(&isStarted);
  isOwn = !isStarted;
  // DfOps takes turns by itself, but cannot with the host's own calls.
  int wanted = isOwn ? MPI_THREAD_SERIALIZED : MPI_THREAD_MULTIPLE;
  if (isOwn ? Init_thread(nullptr, nullptr, wanted, &level)
            : Query_thread(&level))
    raise(DFOPS_UNAVAILABLE, "MPI does not start");
  if (level < wanted)
    raise(DFOPS_FAILED_PRECONDITION,
          "a host that uses MPI itself must start it with MPI_THREAD_MULTIPLE");
}

const MpiLibrary &MpiLibrary::get() {
  static const MpiLibrary loaded;
  return loaded;
}

void *MpiLibrary::findSymbol(const char *name) const {
  // An executable that uses MPI has its own copies of the objects.
  void *symbol = dlsym(RTLD_DEFAULT, name);
  if (!symbol)
    raise(DFOPS_UNAVAILABLE, "the library of MPI lacks ", name);
  return symbol;
}
