//===- Jobs.cpp - The hosts of a cluster ----------------------------------===//

#include "Jobs.h"

#include "../Support/Failure.h"

#include <algorithm>
#include <charconv>

using namespace dfops::runtime;

Jobs Jobs::parse(std::string_view list) {
  Jobs result;
  result.firstRanks = {0};
  for (size_t start = 0, end = 0; start <= list.size(); start = end + 1) {
    end = std::min(list.find(',', start), list.size());
    std::string_view item = list.substr(start, end - start),
                     name = item.substr(0, item.find(':')),
                     digits =
                         item.substr(std::min(name.size() + 1, item.size()));
    int64_t size = 0;
    auto read = std::from_chars(digits.begin(), digits.end(), size);
    if (name.empty() || read.ptr != digits.end() || size < 1 ||
        size > kMostTasks - result.countHosts())
      raise(DFOPS_INVALID_ARGUMENT, "the cluster ", quoted(list),
            " is not a list such as ps:1,worker:2, of 1 to ", kMostTasks,
            " hosts");
    if (std::ranges::count(result.jobs, name, &Job::name))
      raise(DFOPS_INVALID_ARGUMENT, "the cluster ", quoted(list),
            " has the job ", quoted(name), " twice");
    result.jobs.push_back({std::string(name), size});
    result.firstRanks.push_back(result.countHosts() + size);
  }
  return result;
}

void Jobs::adopt(const DfOpsModule &module) {
  numbers.clear();
  for (auto [name, size] : std::span(module.jobs, module.numJobs)) {
    auto job = std::ranges::find(jobs, std::string_view(name), &Job::name);
    numbers.push_back(int32_t(job - jobs.begin()));
    if (!hasList())
      jobs.push_back({name, size});
    else if (job == jobs.end())
      raise(DFOPS_INVALID_ARGUMENT, "the program uses the job ", quoted(name),
            ", which the cluster ", spell(), " lacks");
  }
  for (const DfOpsResource &spec :
       std::span(module.resources, module.numResources))
    if (spec.job > 0)
      getHost(getJob(spec.job), spec.task);
}

HostId Jobs::getHost(int32_t job, int64_t task) const {
  // The size that the compiler has found is only the least.
  int64_t size = hasList() ? jobs[job].size : kMostTasks;
  if (task < 0 || task >= size)
    raise(DFOPS_INVALID_ARGUMENT, "there is no /job:", jobs[job].name,
          "/task:", task, "; the job's tasks are 0 to ", size - 1);
  return {job, int32_t(task)};
}

std::string Jobs::getName(HostId host) const {
  return "/job:" + jobs[host.job].name + "/task:" + std::to_string(host.task);
}

HostId Jobs::getHostOfRank(int rank) const {
  auto first = std::ranges::upper_bound(firstRanks, rank) - 1;
  return {int32_t(first - firstRanks.begin()), int32_t(rank - *first)};
}

std::string Jobs::spell() const {
  std::string list;
  for (const Job &job : jobs)
    append(list, list.empty() ? "" : ",", job.name, ":", job.size);
  return list;
}
