//===- Clusters.cpp - Clusters, for the host ------------------------------===//

#include "Session.h"

#include "DfOps/Runtime/Cluster.h"

using namespace dfops::runtime;

static void requireNoCluster(const DfOpsSession &session) {
  if (session.cluster)
    raise(DFOPS_FAILED_PRECONDITION,
          "a session can have only one module with hosts");
}

DfOpsError *dfopsSessionSetCluster(DfOpsSession *session, const char *cluster) {
  return sessionCall(session, [&] {
    requireNoCluster(require(session, "the session"));
    session->jobs = Jobs::parse(&require(cluster, "the cluster"));
    return nullptr;
  });
}

void dfops::runtime::joinCluster(DfOpsInstance &instance) {
  DfOpsSession &session = instance.session;
  requireNoCluster(session);
  Jobs jobs = session.jobs.value_or(Jobs());
  std::unique_ptr<Mpi> mpi;
  bool isObserved = false;
  if (jobs.hasList() && getLauncherRank() >= 0) {
    if (session.scheduler.takesTurns())
      raise(DFOPS_FAILED_PRECONDITION,
            "a schedule needs all hosts in one process; run it without mpirun");
    mpi = Mpi::open();
    Process::checkAgreement(*mpi, jobs, instance.module);
    isObserved = mpi->gatherAll(session.scheduler.reportsEvents()).front();
  }
  jobs.adopt(instance.module);
  HostId own = mpi ? jobs.getHostOfRank(mpi->getRank()) : HostId();
  auto cluster = std::make_unique<Cluster>(
      session.scheduler, session.checkpoints, std::move(jobs),
      Context{&instance.module, &session.gpus, &session.printer});
  instance.handles.resize(instance.module.numResources);
  instance.host = &cluster->getHost(own);
  instance.handles = instance.host->handles;
  session.cluster = std::move(cluster);
  session.jobs.reset();
  if (!mpi)
    return;
  session.process = std::make_unique<Process>(*session.cluster, std::move(mpi),
                                              session.registry,
                                              session.deadlocks, isObserved);
  session.process->start(session.checkpoints);
}

int64_t dfopsGetLauncherRank() { return getLauncherRank(); }

int dfopsSessionIsFirstHost(const DfOpsSession *session) {
  if (session && session->process)
    return session->process->isFirst();
  return !session || !session->jobs || getLauncherRank() <= 0;
}

DfOpsError *dfopsSessionServe(DfOpsSession *session) {
  return sessionCall(session, [&] {
    if (!require(session, "the session").process || session->process->isFirst())
      raise(DFOPS_FAILED_PRECONDITION, "only a process after the first serves, "
                                       "once it has loaded the program");
    session->process->stop();
    return nullptr;
  });
}

DfOpsError *dfopsSessionCheckHosts(DfOpsSession *session, int64_t timeout) {
  return sessionCall(session, [&] {
    if (timeout < 0 || timeout > INT32_MAX)
      raise(DFOPS_INVALID_ARGUMENT,
            "the timeout must be from 0 to 2^31 - 1, not ", timeout);
    if (require(session, "the session").process)
      session->process->checkHosts(timeout);
    return nullptr;
  });
}
