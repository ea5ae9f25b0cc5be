//===- Cluster.cpp - The hosts that run in this process -------------------===//

#include "Cluster.h"

#include "DfOps/Runtime/Families/Cluster.h"

using namespace dfops::runtime;

void Proxy::destroyProxy(DfOpsObject *handle) {
  std::unique_ptr<Proxy> proxy(static_cast<Proxy *>(handle));
  if (Link *link = proxy->cluster.link;
      link && link->isElsewhere(proxy->keeper))
    return proxy->kept ? link->release(proxy->keeper, proxy->kept) : void();
  release(reinterpret_cast<DfOpsObject *>(proxy->kept));
}

Cluster::Cluster(Scheduler &scheduler, Checkpoints &checkpoints, Jobs givenJobs,
                 Context context)
    : scheduler(scheduler), jobs(std::move(givenJobs)),
      checkpoints(checkpoints), context(context) {
  for (int64_t number = 0; number < getModule().numResources; ++number)
    if (const DfOpsResource &spec = getModule().resources[number];
        *spec.name && spec.job != DFOPS_OWN_HOST)
      proxies
          .try_emplace(number, *this,
                       Proxy::Address{jobs.getHome(spec), number, 0})
          .first->second.references = kPermanent;
}

Cluster::~Cluster() = default;

std::span<const DfOpsResource> Cluster::getResources(HostId id) {
  std::span all(getModule().resources, size_t(getModule().numResources));
  if (!std::ranges::count(all, DFOPS_OWN_HOST, &DfOpsResource::job))
    return all;
  std::lock_guard guard(lock);
  if (auto known = ownResources.find(id); known != ownResources.end())
    return known->second.specs;
  OwnResources own{{all.begin(), all.end()}, {}};
  for (DfOpsResource &spec : own.specs)
    if (spec.job == DFOPS_OWN_HOST)
      spec.container =
          own.containers
              .emplace_back(jobs.getName(id) + (*spec.container ? "/" : "") +
                            spec.container)
              .c_str();
  return ownResources.emplace(id, std::move(own)).first->second.specs;
}

const Host &Cluster::getHost(HostId id, Task *asker) {
  {
    std::shared_lock guard(lock);
    if (auto known = hosts.find(id); known != hosts.end())
      return known->second;
  }
  DfOpsModule own = getModule();
  own.resources = getResources(id).data();
  // Made first, since nothing may fail once the session refers to the module.
  std::map<HostId, Host> made = {{id, {{jobs.getName(id)}, *this, id}}};
  Host &host = made.begin()->second;
  host.handles = checkpoints.resolve(own, asker);
  for (auto &[number, proxy] : proxies)
    if (proxy.address.home != id)
      host.handles[number] =
          own.resources[number].indexed
              ? reinterpret_cast<char *>(&proxy) + 1
              : static_cast<void *>(static_cast<DfOpsObject *>(&proxy));
  std::lock_guard guard(lock);
  return hosts.insert(made.extract(id)).position->second;
}

const char *Cluster::keep(std::string_view text) {
  std::lock_guard guard(lock);
  auto kept = texts.find(text);
  return (kept != texts.end() ? *kept : *texts.emplace(text).first).c_str();
}

DfOpsStatus dfopsClusterMember(DfOpsTask *task, const DfOpsSite *site,
                               void *family, int64_t index,
                               DfOpsValue *results) {
  // The table has an odd address for the family of another host.
  if (reinterpret_cast<uintptr_t>(family) % 2 == 0)
    return dfopsFamilyMember(task, site, family, index, results);
  return guarded(task, site, [&](Call) {
    auto &whole = *reinterpret_cast<Proxy *>(static_cast<char *>(family) - 1);
    results[0].pointer = static_cast<DfOpsObject *>(new Proxy(
        whole.cluster, {whole.address.home, whole.address.number, index}));
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsRequireThisHost(DfOpsTask *task, const DfOpsSite *site,
                                 DfOpsObject *handle) {
  return guarded(task, site, [&](Call call) {
    Proxy *proxy = Proxy::from(handle);
    return !proxy
               ? DFOPS_OK
               : call.fail(DFOPS_FAILED_PRECONDITION, "the resource is on ",
                           proxy->cluster.jobs.getName(proxy->address.home),
                           ", but this cannot leave ", call.task.getHostName(),
                           "; put it in a 'dfops.colocate_with', with all that "
                           "needs it");
  });
}
