//===- Cluster.h - The hosts that run in this process ---------------------===//

#ifndef DFOPS_LIB_RUNTIME_CLUSTER_CLUSTER_H
#define DFOPS_LIB_RUNTIME_CLUSTER_CLUSTER_H

#include "../Checkpoint/Checkpoints.h"
#include "Message.h"

#include <set>
#include <shared_mutex>

namespace dfops::runtime {

class Cluster;

/// What a task holds in place of a resource of another host.
struct Proxy : DfOpsObject {
  static Proxy *from(DfOpsObject *handle) {
    return handle->destroy == destroyProxy ? static_cast<Proxy *>(handle)
                                           : nullptr;
  }

  /// Where the resource is: by its number in the module and its index, or else
  /// by its handle at home.
  struct Address {
    static constexpr int64_t kByHandle = -1;

    HostId home;
    int64_t number, indexOrHandle;
  };

  Proxy(Cluster &cluster, Address address)
      : DfOpsObject{1, destroyProxy}, cluster(cluster), address(address) {}

  Cluster &cluster;
  Address address;
  /// A reference of another host that keeps the resource alive, if it needs
  /// one. A proxy that is passed on keeps the next, so no count has two
  /// senders.
  HostId keeper;
  int64_t kept = 0;

private:
  static void destroyProxy(DfOpsObject *handle);
};

struct Host : Whereabouts {
  static const Host &of(const Task &task) {
    return static_cast<const Host &>(*task.context.host);
  }

  Cluster &cluster;
  HostId id;
  /// The table of its tasks.
  std::vector<void *> handles = {};
};

/// The way to the hosts of other processes.
class Link {
public:
  virtual ~Link() = default;

  virtual bool isElsewhere(HostId host) const = 0;
  /// Returns the reply. It passes a cancellation on, and waits all the same.
  virtual Message travel(Call call, HostId host, Message request,
                         bool isBrief) = 0;
  virtual void release(HostId keeper, int64_t kept) noexcept = 0;
  /// Combines the first `count` elements, which the job's size divides. `round`
  /// counts the job's calls of this.
  virtual void allReduce(int64_t round, int64_t dtype, int64_t combiner,
                         const DfOpsTensor &value, int64_t count,
                         DfOpsTensor &result) = 0;
};

/// The hosts of a process share its scheduler and its registry, and send each
/// other the same messages as they would between processes.
class Cluster {
public:
  /// In place of a trip: the arrival at an `all_reduce`.
  static constexpr int64_t kArrival = -1;

  Cluster(Scheduler &scheduler, Checkpoints &checkpoints, Jobs jobs,
          Context context);
  ~Cluster();

  /// Makes it on first use. `asker` is the task that calls, if one does.
  const Host &getHost(HostId id, Task *asker = nullptr);
  /// The module's resources, as that host's checkpoints name them.
  std::span<const DfOpsResource> getResources(HostId id);
  Context getContext(const Host &host) const {
    return {context.module, context.devices, context.printer, &host};
  }
  const DfOpsModule &getModule() const { return *context.module; }

  DfOpsStatus travel(Call call, int64_t trip, HostId target,
                     const DfOpsValue *values, DfOpsValue *results);
  /// Runs a request on its task, and gives the reply.
  Message serve(Task &task, Message &request) noexcept;
  /// The reply of a trip that could not start.
  static Message refuse(Message &request, DfOpsStatus code,
                        std::string_view why);
  /// Of a request.
  const DfOpsTrip &getTrip(const Message &request) const;
  const DfOpsSite *getSite(Message &request);
  DfOpsStatus allReduce(Call call, int64_t combiner, int64_t dtype,
                        DfOpsTensor &value, DfOpsValue &result);
  /// A copy that lives as long as the session.
  const char *keep(std::string_view text);

  Scheduler &scheduler;
  const Jobs jobs;
  /// Null if all hosts are here.
  Link *link = nullptr;

private:
  struct Meeting;
  struct OwnResources {
    std::vector<DfOpsResource> specs;
    std::list<std::string> containers;
  };
  static const DfOpsTrip kArrivalTrip;

  const DfOpsTrip &getTrip(int64_t number) const {
    return number == kArrival ? kArrivalTrip : getModule().trips[number];
  }
  Message travelHere(Call call, HostId target, Message request);
  DfOpsStatus run(Task &task, const DfOpsTrip &trip, const DfOpsValue *values,
                  DfOpsValue *results);
  static DfOpsStatus arrive(DfOpsTask *task, const DfOpsValue *values,
                            DfOpsValue *results);

  Checkpoints &checkpoints;
  const Context context;
  std::shared_mutex lock;
  std::map<HostId, Host> hosts;
  std::map<HostId, OwnResources> ownResources;
  /// By resource, for those with one home.
  std::map<int64_t, Proxy> proxies;
  std::set<std::string, std::less<>> texts;
  /// By job.
  std::map<int32_t, std::shared_ptr<Meeting>> meetings;
  std::atomic<int64_t> numMessages = 0;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_CLUSTER_CLUSTER_H
