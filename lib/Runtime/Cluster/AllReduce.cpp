//===- AllReduce.cpp - Combining a value among the hosts of a job ---------===//
//
// Each host first arrives at the job's task 0, in an ordinary trip that can be
// cancelled or found in a deadlock. MPI's collectives, which cannot, start only
// once all are there.
//
//===----------------------------------------------------------------------===//

#include "../Tasks/WaitList.h"
#include "../Tensor/Combine.h"
#include "Cluster.h"

#include "DfOps/Runtime/Families/Cluster.h"

using namespace dfops::runtime;

/// A smaller one is quicker to send along with the arrival.
static constexpr size_t kLeastBytesForMpi = 32 << 10;

// It takes the host's task, the combiner, the dtype, the shape, the value and
// the site, and gives the round of MPI's collectives and the result. The value
// and the result lack the elements that go through those.
enum Argument : uint8_t { kTask, kCombiner, kDType, kShape, kValue, kSite };
const DfOpsTrip Cluster::kArrivalTrip = {Cluster::arrive, "---ttt", "-t", 1};

struct Cluster::Meeting {
  struct Arrival {
    const DfOpsValue *values;
    DfOpsValue *results;
    DfOpsStatus status = DFOPS_OK;
  };
  using Line = WaitList<Arrival>;

  /// Once each host's line has an arrival.
  void complete() {
    const DfOpsValue *first = lines.begin()->second.front()->values;
    auto getShape = [](const DfOpsValue *values) {
      return elementsOf<const int64_t>(*values[kShape].tensor);
    };
    DfOpsStatus status = DFOPS_OK;
    for (auto &[task, line] : lines)
      if (const DfOpsValue *values = line.front()->values;
          values[kCombiner].bits != first[kCombiner].bits ||
          values[kDType].bits != first[kDType].bits ||
          !sameShape(getShape(values), getShape(first)))
        status = DFOPS_INVALID_ARGUMENT;
    bool usesMpi = !sameShape(shapeOf(*first[kValue].tensor), getShape(first));
    TensorRef total;
    try {
      if (status == DFOPS_OK)
        total = combine(first);
    } catch (const std::bad_alloc &) {
      status = DFOPS_RESOURCE_EXHAUSTED;
    }
    for (auto &[task, line] : lines) {
      Line::Entry &arrival = *line.front();
      if ((arrival.status = status) == DFOPS_OK) {
        arrival.results[0].bits = numRounds;
        arrival.results[1].tensor = retainTensor(total.get()).release();
      }
      arrival.leaveAndWake();
    }
    numRounds += usesMpi && status == DFOPS_OK;
    std::erase_if(lines, [](auto &each) { return each.second.empty(); });
  }

  /// In the order of the tasks.
  TensorRef combine(const DfOpsValue *first) {
    toHost(*first[kValue].tensor);
    TensorRef total = copyTensor(*first[kValue].tensor);
    CombineFunction add =
        getCombineFunction(first[kDType].bits, first[kCombiner].bits,
                           /*broadcast=*/false);
    for (auto line = std::next(lines.begin()); line != lines.end(); ++line) {
      const DfOpsTensor &value = *line->second.front()->values[kValue].tensor;
      toHost(value);
      add(total->data, value.data, numElements(value));
    }
    return freeze(std::move(total));
  }

  SpinLock lock;
  /// By task. None is empty.
  std::map<int64_t, Line> lines;
  int64_t numRounds = 0;
};

DfOpsStatus Cluster::arrive(DfOpsTask *task, const DfOpsValue *values,
                            DfOpsValue *results) {
  return guarded(task, nullptr, [&](Call call) {
    Task &self = call.task;
    const Host &host = Host::of(self);
    Cluster &cluster = host.cluster;
    const DfOpsTensor &site = *values[kSite].tensor;
    call.site = reinterpret_cast<const DfOpsSite *>(
        cluster.keep({bytesOf(site), countBytes(site)}));
    std::unique_lock findGuard(cluster.lock);
    std::shared_ptr<Meeting> &found = cluster.meetings[host.id.job];
    Meeting &meeting = *(found ? found : found = std::make_shared<Meeting>());
    findGuard.unlock();

    Scheduler::note(Observer::Deed::Changes, &meeting);
    std::unique_lock guard(meeting.lock);
    Meeting::Line::Entry arrival(self, {values, results});
    meeting.lines[values[kTask].bits].pushBack(arrival);
    if (std::ssize(meeting.lines) == cluster.jobs[host.id.job].size)
      meeting.complete();
    while (arrival.isWaiting()) {
      DfOpsStatus status = cluster.scheduler.wait(
          call, {"for all of job ", cluster.jobs[host.id.job].name}, guard);
      if (status != DFOPS_OK && arrival.isWaiting()) {
        arrival.leave();
        std::erase_if(meeting.lines,
                      [](auto &each) { return each.second.empty(); });
        return status;
      }
    }
    if (arrival.status == DFOPS_RESOURCE_EXHAUSTED)
      throw std::bad_alloc();
    return arrival.status == DFOPS_OK
               ? DFOPS_OK
               : call.fail(arrival.status,
                           "the hosts of the job disagree on the "
                           "shape, the type or the combiner");
  });
}

DfOpsStatus Cluster::allReduce(Call call, int64_t combiner, int64_t dtype,
                               DfOpsTensor &value, DfOpsValue &result) {
  HostId here = Host::of(call.task).id;
  if (int64_t size = jobs[here.job].size;
      size == DFOPS_UNKNOWN_SIZE || here.task >= size)
    return call.fail(DFOPS_FAILED_PRECONDITION, "the size of job ",
                     quoted(jobs[here.job].name),
                     " is not known; give the cluster");
  // The hosts get equal shares, and what is left goes with the arrival.
  int64_t count = numElements(value),
          numShared = link && countBytes(value) >= kLeastBytesForMpi
                          ? count - count % jobs[here.job].size
                          : 0,
          numLeft = count - numShared;
  size_t sharedBytes = numShared * value.elementSize;
  TensorRef total, sent = retainTensor(&value);
  // Before the others count on this host.
  if (numShared > 0) {
    toHost(value);
    total = allocateTensor(value.elementSize, shapeOf(value));
    sent = allocateTensor(value.elementSize, {&numLeft, 1});
    std::copy_n(bytesOf(value) + sharedBytes, countBytes(*sent),
                bytesOf(*sent));
    sent = freeze(std::move(sent));
  }
  TensorRef shape = makeVector(shapeOf(value)),
            site = makeVector<char>(std::string_view(toString(call.site)));
  DfOpsValue values[] = {{here.task},
                         {combiner},
                         {dtype},
                         {.tensor = shape.get()},
                         {.tensor = sent.get()},
                         {.tensor = site.get()}},
             results[2];
  if (DfOpsStatus status =
          travel(call, kArrival, {here.job, 0}, values, results))
    return status;
  TensorRef combined(results[1].tensor);
  if (total) {
    link->allReduce(results[0].bits, dtype, combiner, value, numShared, *total);
    std::copy_n(bytesOf(*combined), countBytes(*combined),
                bytesOf(*total) + sharedBytes);
    combined = freeze(std::move(total));
  }
  result.tensor = combined.release();
  return DFOPS_OK;
}

DfOpsStatus dfopsAllReduce(DfOpsTask *task, const DfOpsSite *site,
                           int64_t combiner, int64_t dtype, DfOpsTensor *frozen,
                           DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    if (call.task.context.host)
      return Host::of(call.task).cluster.allReduce(call, combiner, dtype,
                                                   *frozen, results[0]);
    // Without a cluster, the only host is a job.
    results[0].tensor = retainTensor(frozen).release();
    return DFOPS_OK;
  });
}
