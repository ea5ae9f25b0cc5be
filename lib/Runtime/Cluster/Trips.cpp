//===- Trips.cpp - Running code on another host ---------------------------===//
//
// A request has the trip's number, the caller's host, a number for traces, the
// caller's site and the arguments. A reply has a status, and then the results,
// or the site and the message of an error.
//
//===----------------------------------------------------------------------===//

#include "../Tasks/ChildTask.h"
#include "Cargo.h"

#include "DfOps/Runtime/Families/Cluster.h"

#include <alloca.h>

using namespace dfops::runtime;

const DfOpsTrip &Cluster::getTrip(const Message &request) const {
  return getTrip(request.words.front());
}

const DfOpsSite *Cluster::getSite(Message &request) {
  request.numWordsRead = 3;
  const char *site = keep(request.takeText());
  request.numWordsRead = 0;
  return reinterpret_cast<const DfOpsSite *>(site);
}

Message Cluster::refuse(Message &request, DfOpsStatus code,
                        std::string_view why) {
  Message reply(Message::Reply, request.id);
  reply.peer = request.peer;
  reply.add(code).add("").add(why);
  return reply;
}

/// Returns an error of the tasks that the trip starts, as a call does not.
DfOpsStatus Cluster::run(Task &task, const DfOpsTrip &trip,
                         const DfOpsValue *values, DfOpsValue *results) {
  if (trip.isBrief)
    return trip.body(&task, values, results);
  Scope scope;
  scheduler.enterScope(task, scope);
  DfOpsStatus ofBody = trip.body(&task, values, results),
              ofAll = endDetached(task, ofBody);
  if (ofAll == DFOPS_OK && scheduler.leaveScope(task) == DFOPS_OK)
    return DFOPS_OK;
  bool hasFailed = ofAll != DFOPS_OK || scope.error;
  DfOpsStatus status =
      scheduler.unwindScope(task, ofAll ? ofAll : DFOPS_UNWINDING);
  // What it has done before a cancellation is not lost.
  if (!hasFailed)
    return DFOPS_OK;
  if (ofBody == DFOPS_OK)
    Cargo{trip.results, results}.release();
  return status;
}

Message Cluster::serve(Task &task, Message &request) noexcept {
  const DfOpsTrip &trip = getTrip(request.takeWord());
  HostId caller = request.takeHost();
  int64_t number = request.takeWord();
  std::string_view site = request.takeText();
  scheduler.notify(DFOPS_EVENT_RECEIVE, task.number, task.startedAt, "", "",
                   number);
  Cargo arguments{trip.arguments, nullptr}, results{trip.results, nullptr};
  arguments.values = static_cast<DfOpsValue *>(alloca(
      (arguments.kinds.size() + results.kinds.size()) * sizeof(DfOpsValue)));
  results.values = arguments.values + arguments.kinds.size();

  Message reply(Message::Reply, request.id);
  reply.peer = request.peer;
  DfOpsStatus status = guarded(&task, nullptr, [&](Call) {
    arguments.unpack(task, request);
    DfOpsStatus status = run(task, trip, arguments.values, results.values);
    arguments.release();
    if (status != DFOPS_OK)
      return status;
    try {
      results.pack(Host::of(task), caller, /*isLent=*/false,
                   reply.add(DFOPS_OK));
    } catch (...) {
      results.release();
      throw;
    }
    results.release();
    return DFOPS_OK;
  });
  scheduler.notify(DFOPS_EVENT_SEND, task.number, task.startedAt, "", "",
                   number + 1);
  if (status == DFOPS_OK)
    return reply;
  reply.words.clear();
  reply.tensors.clear();
  reply.loans.clear();
  try {
    reply.add(status);
    if (status != DFOPS_UNWINDING)
      reply.add(task.error.site ? toString(task.error.site) : site)
          .add(task.error.message);
  } catch (const std::bad_alloc &) {
    // An empty reply says so.
    reply.words.clear();
  }
  return reply;
}

namespace {
/// Serves a request from a host of the same process, as the caller's child. So
/// cancellation, the search for deadlocks and exploration need no more.
struct Visitor final : ChildTask {
  Visitor(Call caller, const Host &host, Message request)
      : ChildTask(caller.task.scheduler, host.cluster.getContext(host),
                  host.handles.data(), caller.site, /*isMember=*/false),
        message(std::move(request)) {}

  DfOpsStatus run() override {
    message = Host::of(*this).cluster.serve(*this, message);
    return DFOPS_OK;
  }

  Message message;
};
} // namespace

Message Cluster::travelHere(Call call, HostId target, Message request) {
  const Host &host = getHost(target, &call.task);
  std::unique_ptr<Visitor> visitor(new (ChildTask::NumValues{0})
                                       Visitor(call, host, std::move(request)));
  if (!scheduler.start(*visitor, Scheduler::getInnermostScope(call.task), 0))
    return refuse(visitor->message, DFOPS_RESOURCE_EXHAUSTED,
                  "there is no room for another live task");
  scheduler.join(call, {.action = "for ",
                        .object = host.name,
                        .task = visitor.get(),
                        .cancellable = false});
  return std::move(visitor->message);
}

DfOpsStatus Cluster::travel(Call call, int64_t number, HostId target,
                            const DfOpsValue *values, DfOpsValue *results) {
  const DfOpsTrip &trip = getTrip(number);
  const Host &here = Host::of(call.task);
  if (target == here.id)
    return trip.body(&call.task, values, results);

  int64_t serial = 0;
  if (scheduler.reportsEvents()) {
    serial = 2 * (++numMessages * Jobs::kMostTasks +
                  (link ? jobs.getRank(here.id) : 0));
    scheduler.notify(DFOPS_EVENT_SEND, call.task.number, call.site, "", "",
                     serial);
  }
  Message request(Message::Trip);
  // A brief trip needs its site only if it fails, and then the caller has it.
  request.add(number).add(here.id).add(serial).add(
      trip.isBrief ? "" : toString(call.site));
  Cargo{trip.arguments, const_cast<DfOpsValue *>(values)}.pack(
      here, target, /*isLent=*/true, request);
  Message reply =
      link ? link->travel(call, target, std::move(request), trip.isBrief)
           : travelHere(call, target, std::move(request));
  scheduler.notify(DFOPS_EVENT_RECEIVE, call.task.number, call.site, "", "",
                   serial + 1);

  if (reply.words.empty())
    throw std::bad_alloc();
  auto status = DfOpsStatus(reply.takeWord());
  if (status == DFOPS_OK) {
    Cargo{trip.results, results}.unpack(call.task, reply);
    return status;
  }
  if (status == DFOPS_UNWINDING)
    return call.task.isCancelled()
               ? status
               : call.fail(DFOPS_CANCELLED, jobs.getName(target),
                           " cancelled the call");
  if (std::string_view site = reply.takeText(); !site.empty())
    call.site = reinterpret_cast<const DfOpsSite *>(keep(site));
  std::string_view text = reply.takeText();
  // It may have come further, and a deadlock's report names all hosts.
  return text.find("/job:") != text.npos
             ? call.fail(status, text)
             : call.fail(status, text, " (on ", jobs.getName(target), ")");
}

DfOpsStatus dfopsTravel(DfOpsTask *task, const DfOpsSite *site, int64_t trip,
                        int64_t job, const DfOpsValue *values,
                        DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    const Host &here = Host::of(call.task);
    Cluster &cluster = here.cluster;
    HostId target = here.id;
    if (job != DFOPS_HOST_OF_HANDLE) {
      int32_t number =
          job == DFOPS_OWN_JOB ? here.id.job : cluster.jobs.getJob(job);
      int64_t given = values[0].bits;
      target =
          cluster.jobs.getHost(number, given != DFOPS_UNNAMED_TASK ? given
                                       : number == here.id.job ? here.id.task
                                                               : 0);
    } else if (Proxy *proxy =
                   Proxy::from(static_cast<DfOpsObject *>(values[0].pointer))) {
      target = proxy->address.home;
    }
    return cluster.travel(call, trip, target, values, results);
  });
}
