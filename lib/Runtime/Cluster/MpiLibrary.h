//===- MpiLibrary.h - Open MPI, loaded when it is needed ------------------===//

#ifndef DFOPS_LIB_RUNTIME_CLUSTER_MPILIBRARY_H
#define DFOPS_LIB_RUNTIME_CLUSTER_MPILIBRARY_H

#define OMPI_SKIP_MPICXX
#include <mpi.h>

/// `X(name)`, for `MPI_name`.
#define DFOPS_MPI_FUNCTIONS(X)                                                 \
  X(Abort)                                                                     \
  X(Allgather)                                                                 \
  X(Cancel)                                                                    \
  X(Comm_dup)                                                                  \
  X(Comm_rank)                                                                 \
  X(Comm_set_errhandler)                                                       \
  X(Comm_size)                                                                 \
  X(Comm_split)                                                                \
  X(Error_class)                                                               \
  X(Error_string)                                                              \
  X(Finalize)                                                                  \
  X(Finalized)                                                                 \
  X(Iallgather)                                                                \
  X(Ialltoallv)                                                                \
  X(Init_thread)                                                               \
  X(Initialized)                                                               \
  X(Irecv)                                                                     \
  X(Isend)                                                                     \
  X(Query_thread)                                                              \
  X(Recv_init)                                                                 \
  X(Request_free)                                                              \
  X(Start)                                                                     \
  X(Test)                                                                      \
  X(Wait)

namespace dfops::runtime {

struct MpiLibrary {
  /// Loads and starts it once. Throws if it cannot.
  static const MpiLibrary &get();

  /// One of the objects that `mpi.h` names with macros, such as
  /// `ompi_mpi_byte`.
  template <typename Handle>
  Handle find(const char *name) const {
    return static_cast<Handle>(findSymbol(name));
  }

#define DFOPS_DECLARE(name) decltype(&MPI_##name) name = nullptr;
  DFOPS_MPI_FUNCTIONS(DFOPS_DECLARE)
#undef DFOPS_DECLARE
  /// Whether DfOps has started it, and so must end it.
  bool isOwn = false;

private:
  MpiLibrary();
  void *findSymbol(const char *name) const;

  void *library;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_CLUSTER_MPILIBRARY_H
