//===- Process.cpp - This process among those of a cluster ----------------===//

#include "Process.h"

#include <unistd.h>

using namespace dfops::runtime;

namespace {
/// Those whose sessions the host has not destroyed. They stop when it exits,
/// since the other processes wait for that.
struct Running {
  ~Running() {
    if (getpid() == process)
      for (Process *each : std::set(all))
        each->stop();
  }

  static Running &get() {
    static Running running;
    return running;
  }

  const pid_t process = getpid();
  std::mutex lock;
  std::set<Process *> all;
};
} // namespace

void Process::checkAgreement(Mpi &mpi, const Jobs &jobs,
                             const DfOpsModule &module) {
  auto require = [&](int64_t word, std::string_view what) {
    std::vector<int64_t> words = mpi.gatherAll(word);
    auto other = std::ranges::find_if(
        words, [&](int64_t each) { return each != words[0]; });
    if (other == words.end())
      return;
    mpi.close();
    raise(DFOPS_FAILED_PRECONDITION, "process ", int64_t(other - words.begin()),
          " has another ", what, " than process 0");
  };
  require(int64_t(std::hash<std::string>()(jobs.spell())), "cluster");
  if (jobs.countHosts() != mpi.getSize()) {
    mpi.close();
    raise(DFOPS_INVALID_ARGUMENT, "the cluster ", jobs.spell(), " needs ",
          jobs.countHosts(), " processes, but there are ",
          int64_t(mpi.getSize()));
  }
  require(module.fingerprint, "program");
  mpi.formJob(jobs.getHostOfRank(mpi.getRank()).job);
}

Process::Process(Cluster &cluster, std::unique_ptr<Mpi> mpi, Registry &registry,
                 DeadlockDetector &detector, bool isObserved)
    : Observer(Wants::Events), cluster(cluster), post(cluster, std::move(mpi)),
      stalls(cluster.scheduler, post, detector), cuts(cluster, post, registry),
      isObserved(isObserved) {}

Process::~Process() {
  Running &running = Running::get();
  std::lock_guard guard(running.lock);
  running.all.erase(this);
}

void Process::start(Checkpoints &checkpoints) {
  cluster.link = &post;
  checkpoints.peers = &cuts;
  // A message may end any wait.
  cluster.scheduler.addHosts(1);
  if (isObserved && !isFirst())
    cluster.scheduler.addObserver(*this);
  post.start([this](Message message) { handle(std::move(message)); });
  if (isFirst())
    stalls.startWatching();
  Running &running = Running::get();
  std::lock_guard guard(running.lock);
  running.all.insert(this);
}

void Process::handle(Message message) {
  switch (message.kind) {
  case Message::Event:
    return replay(message);
  case Message::Probe:
  case Message::Abort:
    return stalls.handle(std::move(message));
  case Message::Stop:
    post.answer(message, Message());
    isToldToStop = true;
    return isToldToStop.notify_all();
  default:
    return cuts.handle(std::move(message));
  }
}

void Process::stop() {
  std::call_once(stopping, [&] {
    stalls.stopWatching();
    if (isFirst())
      post.askAll([](int) { return Message(Message::Stop); });
    else
      isToldToStop.wait(false);
    post.stop();
  });
}

void Process::checkHosts(int64_t timeoutMs) {
  std::map<int, Message> alive =
      post.askAll([](int) { return Message(Message::Ping); },
                  Post::Clock::now() + std::chrono::milliseconds(timeoutMs));
  constexpr int64_t kMostReporters = 3;
  int64_t numBefore =
      std::distance(alive.begin(), alive.lower_bound(post.rank));
  if (numBefore >= kMostReporters || std::ssize(alive) == post.size - 1)
    return;
  // One that has answered may yet be stuck on the dead.
  std::this_thread::sleep_for(
      std::chrono::milliseconds(numBefore * timeoutMs / 2));
  std::string silent;
  for (int rank = 0; rank < post.size; ++rank)
    if (rank != post.rank && !alive.contains(rank))
      append(silent, silent.empty() ? "" : ", ",
             cluster.jobs.getName(cluster.jobs.getHostOfRank(rank)));
  raise(DFOPS_UNAVAILABLE, "the cluster has lost ", silent);
}

static std::string_view toView(DfOpsString text) {
  return {text.data, size_t(text.size)};
}

DfOpsStatus Process::receive(const DfOpsEvent &event) noexcept {
  try {
    Message message(Message::Event);
    message.add(event.kind).add(event.task).add(event.value);
    message.add(
        std::chrono::nanoseconds(Post::Clock::now() - startedAt).count());
    message.add(event.location)
        .add(toView(event.action))
        .add(toView(event.subject));
    post.send(0, std::move(message));
  } catch (const std::bad_alloc &) {
    // The run goes on without the event.
  }
  return DFOPS_OK;
}

void Process::replay(Message &message) {
  // So that no two tasks have one number, and they still read well.
  constexpr int64_t kTasksOfProcess = 1'000'000'000;
  DfOpsEvent event = {};
  event.kind = DfOpsEventKind(message.takeWord());
  event.task = message.peer * kTasksOfProcess + message.takeWord();
  event.value = message.takeWord();
  event.age = std::chrono::nanoseconds(Post::Clock::now() - startedAt).count() -
              message.takeWord();
  event.location = cluster.keep(message.takeText());
  event.action = toDfOpsString(cluster.keep(message.takeText()));
  event.subject = toDfOpsString(cluster.keep(message.takeText()));
  cluster.scheduler.broadcast(event);
}
