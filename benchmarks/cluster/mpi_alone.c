// What MPI alone costs between two processes: the limit for an op on another
// host. Prints JSON lines of microseconds.

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank;

// Sends `bytes` and gets eight back.
static void request(void *data, int bytes) {
  if (rank == 0) {
    MPI_Send(data, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
    MPI_Recv(data, 8, MPI_BYTE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  } else {
    MPI_Recv(data, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(data, 8, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
  }
}

static void allReduce(void *data, int bytes) {
  MPI_Allreduce(MPI_IN_PLACE, data, bytes / (int)sizeof(float), MPI_FLOAT,
                MPI_SUM, MPI_COMM_WORLD);
}

static void measure(const char *name, void (*work)(void *, int), int bytes,
                    int rounds) {
  // Pages that were never written would all be the system's one page of zeros.
  void *data = memset(malloc(bytes), 1, bytes);
  double best = 1e9;
  for (int repeat = 0; repeat < 5; ++repeat) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    for (int round = 0; round < rounds; ++round)
      work(data, bytes);
    const double each = (MPI_Wtime() - start) / rounds;
    if (each < best)
      best = each;
  }
  if (rank == 0)
    printf("{\"workload\": \"%s\", \"mpi\": %.2f}\n", name, best * 1e6);
  free(data);
}

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  measure("round_trip", request, 8, 2000);
  measure("push_4mb", request, 4 << 20, 20);
  measure("all_reduce_4mb", allReduce, 4 << 20, 20);
  MPI_Finalize();
}
