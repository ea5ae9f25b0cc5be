//===- Jobs.h - The hosts of a cluster ------------------------------------===//

#ifndef DFOPS_LIB_RUNTIME_CLUSTER_JOBS_H
#define DFOPS_LIB_RUNTIME_CLUSTER_JOBS_H

#include "DfOps/Runtime/ABI.h"

#include <compare>
#include <string>
#include <vector>

namespace dfops::runtime {

/// The default value is the first host.
struct HostId {
  auto operator<=>(const HostId &) const = default;

  int32_t job = 0, task = 0;
};

/// The jobs in their order, which is that of the processes too.
class Jobs {
public:
  static constexpr int64_t kMostTasks = 1 << 20;

  struct Job {
    std::string name;
    /// Or `DFOPS_UNKNOWN_SIZE`, if any task may be used.
    int64_t size;
  };

  /// Reads `ps:1,worker:2`, and throws if it cannot.
  static Jobs parse(std::string_view list);
  /// Numbers the module's jobs, and throws unless it fits. Without a list, they
  /// are the cluster.
  void adopt(const DfOpsModule &module);

  const Job &operator[](int32_t job) const { return jobs[job]; }
  /// For a job as the module numbers it.
  int32_t getJob(int64_t ofModule) const { return numbers[ofModule - 1]; }
  /// Throws if there is no such task.
  HostId getHost(int32_t job, int64_t task) const;
  /// Of a resource that does not belong to each host.
  HostId getHome(const DfOpsResource &spec) const {
    return spec.job ? HostId{getJob(spec.job), int32_t(spec.task)} : HostId();
  }
  std::string getName(HostId host) const;

  // These need a list.
  bool hasList() const { return !firstRanks.empty(); }
  int64_t countHosts() const { return firstRanks.back(); }
  int getRank(HostId host) const {
    return int(firstRanks[host.job] + host.task);
  }
  HostId getHostOfRank(int rank) const;
  std::string spell() const;

private:
  std::vector<Job> jobs;
  std::vector<int32_t> numbers;
  std::vector<int64_t> firstRanks;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_CLUSTER_JOBS_H
