# Links no LLVM and exports only its C ABI.
add_library(DfOpsRuntime SHARED
  Support/Fork.cpp
  Support/Format.cpp
  Support/LargeBlocks.cpp
  Support/Object.cpp
  Tasks/Crew.cpp
  Tasks/Detach.cpp
  Tasks/Fiber.cpp
  Tasks/HostStack.cpp
  Tasks/Interrupt.cpp
  Tasks/Overseer.cpp
  Tasks/Parallel.cpp
  Tasks/Pause.cpp
  Tasks/Promise.cpp
  Tasks/Scheduler.cpp
  Tasks/Scope.cpp
  Tasks/Select.cpp
  Tasks/SharedStack.cpp
  Tasks/SharedWork.cpp
  Tasks/Spawn.cpp
  Tasks/Stacks.cpp
  Tasks/Switch.cpp
  Tasks/Task.cpp
  Tasks/ThreadPool.cpp
  Tasks/Turns.cpp
  Tasks/Wait.cpp
  Tasks/Workers.cpp
  Tensor/Combine.cpp
  Tensor/Print.cpp
  Tensor/Random.cpp
  Tensor/Rejection.cpp
  Tensor/Strings.cpp
  Tensor/Tensor.cpp
  Bundle/File.cpp
  Bundle/Index.cpp
  Bundle/Reader.cpp
  Bundle/Slices.cpp
  Bundle/Writer.cpp
  Tensor/Text/Codes.cpp
  Tensor/Text/Edit.cpp
  Tensor/Text/Examples.cpp
  Tensor/Text/Hash.cpp
  Tensor/Text/Numbers.cpp
  Tensor/Text/Pieces.cpp
  Tensor/Text/Regex.cpp
  Tensor/Text/Summary.cpp
  Gpu/Cublas.cpp
  Gpu/Cuda.cpp
  Gpu/Emulator.cpp
  Gpu/Gpu.cpp
  Gpu/Lockstep.cpp
  Gpu/OnGpu.cpp
  Gpu/Products.cpp
  Gpu/Storage.cpp
  Resources/Accumulator/Accumulator.cpp
  Resources/Accumulator/Total.cpp
  Resources/Barrier/Barrier.cpp
  Resources/Barrier/Saved.cpp
  Resources/Box.cpp
  Resources/Family.cpp
  Resources/Launch.cpp
  Resources/List/Array.cpp
  Resources/List/Items.cpp
  Resources/List/List.cpp
  Resources/List/SharedVector.cpp
  Resources/List/Stack.cpp
  Resources/Monitor.cpp
  Resources/Mutex.cpp
  Resources/Packing.cpp
  Resources/Queue/Pool.cpp
  Resources/Queue/Queue.cpp
  Resources/Registry.cpp
  Resources/Rows.cpp
  Resources/Staging/Elements.cpp
  Resources/Staging/Staging.cpp
  Resources/State.cpp
  Resources/Table/Cells.cpp
  Resources/Table/DenseEntries.cpp
  Resources/Table/HashedEntries.cpp
  Resources/Table/Table.cpp
  Resources/Variable/Indexing.cpp
  Resources/Variable/Saving.cpp
  Resources/Table/TextFile.cpp
  Resources/Table/Vocabulary.cpp
  Resources/Variable/Scalars.cpp
  Resources/Variable/Streams.cpp
  Resources/Variable/Variable.cpp
  Checkpoint/Cut.cpp
  Checkpoint/Keys.cpp
  Checkpoint/Restore.cpp
  Checkpoint/Save.cpp
  Debug/Deadlock.cpp
  Debug/Events.cpp
  Debug/Explorer.cpp
  Debug/Search.cpp
  Debug/Searcher.cpp
  Cluster/AllReduce.cpp
  Cluster/Cargo.cpp
  Cluster/Cluster.cpp
  Cluster/Cuts.cpp
  Cluster/Jobs.cpp
  Cluster/Mpi.cpp
  Cluster/MpiLibrary.cpp
  Cluster/Post.cpp
  Cluster/Process.cpp
  Cluster/Shares.cpp
  Cluster/Stalls.cpp
  Cluster/Trips.cpp
  Host/Callbacks.cpp
  Host/Checkpoints.cpp
  Host/Clusters.cpp
  Host/DLPack.cpp
  Host/Errors.cpp
  Host/Handles.cpp
  Host/Searches.cpp
  Host/Session.cpp)
target_include_directories(DfOpsRuntime PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${DFOPS_DLPACK_INCLUDE_DIR}>"
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(DfOpsRuntime PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
target_precompile_headers(DfOpsRuntime PRIVATE <algorithm> <atomic> <charconv> <chrono>
  <condition_variable> <functional> <map> <memory> <mutex> <optional> <set> <span> <string>
  <thread> <unordered_map> <vector>)
# Statically, so that a program needs only this library.
find_library(DFOPS_LEVELDB libleveldb.a REQUIRED)
find_library(DFOPS_SNAPPY libsnappy.a REQUIRED)
find_library(DFOPS_BOOST_CONTEXT libboost_context.a REQUIRED)
find_library(DFOPS_PCRE2 libpcre2-8.a REQUIRED)
find_path(DFOPS_PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)
target_include_directories(DfOpsRuntime SYSTEM PRIVATE ${DFOPS_PROTOZERO_INCLUDE_DIR})
target_link_libraries(DfOpsRuntime PRIVATE
  ${DFOPS_BOOST_CONTEXT} ${DFOPS_LEVELDB} ${DFOPS_PCRE2} ${DFOPS_SNAPPY})
# No pattern is compiled to machine code, so nothing calls PCRE2's JIT, which is half of its size.
foreach(entry pcre2_jit_match_8 _pcre2_jit_check_exec_8 _pcre2_jit_free_8 _pcre2_jit_get_size_8)
  target_link_options(DfOpsRuntime PRIVATE LINKER:--defsym=${entry}=0)
endforeach()
target_link_options(DfOpsRuntime PRIVATE LINKER:--gc-sections)
target_include_directories(DfOpsRuntime SYSTEM PRIVATE ${DFOPS_HIGHWAYHASH_INCLUDE_DIR})
target_link_libraries(DfOpsRuntime PRIVATE ${DFOPS_FARMHASH_LIBRARY})
# Only its header: the library is loaded under `mpirun`.
find_path(DFOPS_MPI_INCLUDE_DIR mpi.h PATH_SUFFIXES openmpi REQUIRED)
target_include_directories(DfOpsRuntime SYSTEM PRIVATE ${DFOPS_MPI_INCLUDE_DIR})
target_compile_options(DfOpsRuntime PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3>)
# Link-time optimisation takes its level from the link.
# It is never unloaded, since the threads of a session that nobody destroys still run its code.
target_link_options(DfOpsRuntime PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3> LINKER:-z,nodelete
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/Exports.map)
set_target_properties(DfOpsRuntime PROPERTIES
  SOVERSION 1
  INTERPROCEDURAL_OPTIMIZATION_RELEASE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
# Generated code calls the maths library.
target_link_libraries(DfOpsRuntime INTERFACE m)
export_dfops_target(DfOpsRuntime Runtime)
