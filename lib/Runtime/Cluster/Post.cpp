//===- Post.cpp - The mail between processes ------------------------------===//

#include "Post.h"

#include "../Tasks/ChildTask.h"

using namespace dfops::runtime;
using namespace std::chrono_literals;

/// MPI cannot wake a thread. So the poller spins for a while after a message,
/// and then sleeps for an eighth of the time since.
static constexpr Post::Clock::duration kSpinTime = 1ms, kLongestSleep = 4ms;
static constexpr Post::Clock::duration kCallerSpinTime = 30us;
/// A yield takes as long as a trip, so it waits for a gap between those.
static constexpr int kLooksBetweenYields = 32, kMostLooksBetweenYields = 1024;
/// Each has a thread to itself.
static constexpr int kMostWaitingInline = 64;

/// The `id` of a trip is its address, and that of a question is odd.
struct Post::Pending {
  Task &task;
  SpinLock lock = {};
  std::atomic<bool> isDone = false;
  bool isParked = false;
  Message reply = Message();
};

class Post::Guest final : public ChildTask {
public:
  Guest(Post &post, const DfOpsSite *site, Message &request)
      : ChildTask(post.cluster.scheduler, post.cluster.getContext(post.host),
                  post.host.handles.data(), site, /*isMember=*/true),
        post(post), request(std::move(request)) {}

  DfOpsStatus run() override {
    post.finishTrip(request, post.cluster.serve(*this, request),
                    /*isListed=*/true);
    return DFOPS_OK;
  }

  Post &post;
  Message request;
};

/// A brief trip, on the poller's own thread. If it must wait after all, another
/// thread becomes the poller.
struct Post::InlineGuest : HostTask {
  InlineGuest(Post &post, const Message &request)
      : HostTask(post.cluster.scheduler, post.cluster.getContext(post.host),
                 post.host.handles.data()),
        post(post), request(request) {
    beforePark = [](Task &task) {
      static_cast<InlineGuest &>(task).handOver();
    };
  }

  void handOver() {
    std::lock_guard guard(post.lock);
    auto listed =
        post.guests.emplace(TripKey(request.peer, request.id), this).first;
    if (!post.startPoller()) {
      post.guests.erase(listed);
      raise(DFOPS_RESOURCE_EXHAUSTED, "cannot start a thread to take messages");
    }
    hasHandedOver = true;
    ++post.numWaitingInline;
  }

  Post &post;
  const Message &request;
  bool hasHandedOver = false;
};

Post::Post(Cluster &cluster, std::unique_ptr<Mpi> givenMpi)
    : own(cluster.jobs.getHostOfRank(givenMpi->getRank())),
      rank(givenMpi->getRank()), size(givenMpi->getSize()), cluster(cluster),
      host(cluster.getHost(own)), mpi(std::move(givenMpi)) {}

void Post::start(Handler handler) {
  handle = std::move(handler);
  if (!startPoller())
    raise(DFOPS_RESOURCE_EXHAUSTED, "cannot start a thread to take messages");
}

bool Post::startPoller() {
  auto main = [](void *self) {
    auto &post = *static_cast<Post *>(self);
    post.orAbort([&] { post.poll(); });
  };
  return cluster.scheduler.getThreads().start({main, this});
}

void Post::stop() {
  mpi->close();
  isStopping = true;
  alertPoller();
}

void Post::alertPoller() {
  isAlerted = true;
  if (!isAsleep)
    return;
  std::lock_guard guard(sleepLock);
  alerted.notify_one();
}

void Post::poll() {
  for (Clock::time_point lastBusy = Clock::now(); !isStopping;) {
    bool wasBusy = isAlerted.exchange(false) || mpi->isSending();
    for (int i = 0, end = kLooksBetweenYields; i < end; ++i) {
      std::optional<Message> message;
      if (!held.empty() && !holdsTrips) {
        message = std::move(held.front());
        held.pop_front();
      } else if (!(message = mpi->receive(/*onlyReplies=*/false))) {
        if (!wasBusy && i == 1 && Clock::now() - lastBusy > kSpinTime)
          break;
        continue;
      } else if (message->kind == Message::Reply) {
        wasBusy |= deliver(std::move(*message));
        continue;
      } else if (message->kind <= Message::Cancel && !held.empty()) {
        held.push_back(std::move(*message));
        continue;
      }
      // A search for a deadlock must not keep an idle host awake.
      wasBusy |= message->kind != Message::Probe;
      end = std::min(i + kLooksBetweenYields, kMostLooksBetweenYields);
      if (!admit(std::move(*message)))
        return;
    }
    Clock::time_point now = Clock::now();
    if (wasBusy)
      lastBusy = now;
    if (now - lastBusy < kSpinTime) {
      std::this_thread::yield();
      continue;
    }
    std::unique_lock guard(sleepLock);
    isAsleep = true;
    alerted.wait_for(guard, std::min((now - lastBusy) / 8, kLongestSleep),
                     [&] { return isAlerted.load(); });
    isAsleep = false;
  }
}

bool Post::admit(Message message) {
  if (message.kind == Message::Release) {
    runtime::release(reinterpret_cast<DfOpsObject *>(message.id));
    return true;
  }
  if (message.kind == Message::Cancel) {
    std::lock_guard guard(lock);
    if (auto guest = guests.find({message.peer, message.id});
        guest != guests.end())
      cluster.scheduler.cancel(*guest->second);
    ++numReceived;
    return true;
  }
  if (message.kind != Message::Trip) {
    handle(std::move(message));
    return true;
  }
  std::unique_lock admitting(admission);
  if (holdsTrips) {
    held.push_front(std::move(message));
    return true;
  }
  if (cluster.getTrip(message).isBrief && numWaitingInline < kMostWaitingInline)
    return serveInline(std::move(message), admitting);
  TripKey key(message.peer, message.id);
  const DfOpsSite *site = cluster.getSite(message);
  std::unique_ptr<Guest> guest(new (ChildTask::NumValues{0})
                                   Guest(*this, site, message));
  std::unique_lock guard(lock);
  guests.emplace(key, guest.get());
  if (cluster.scheduler.startRoot(*guest)) {
    std::ignore = guest.release();
  } else {
    guard.unlock();
    finishTrip(guest->request,
               Cluster::refuse(guest->request, DFOPS_RESOURCE_EXHAUSTED,
                               "there is no room for another live task"),
               /*isListed=*/true);
  }
  ++numReceived;
  return true;
}

bool Post::serveInline(Message request,
                       std::unique_lock<std::mutex> &admitting) {
  Scheduler &scheduler = cluster.scheduler;
  InlineGuest task(*this, request);
  task.isGuest = true;
  scheduler.enter(task);
  admitting.unlock();
  ++numReceived;
  Message reply = cluster.serve(task, request);
  finishTrip(request, std::move(reply), task.hasHandedOver);
  scheduler.leave(task, DFOPS_OK);
  if (task.hasHandedOver)
    --numWaitingInline;
  return !task.hasHandedOver;
}

void Post::finishTrip(const Message &request, Message reply, bool isListed) {
  if (isListed) {
    std::lock_guard guard(lock);
    guests.erase({request.peer, request.id});
  }
  ++numSent;
  orAbort([&] { send(request.peer, std::move(reply)); });
}

void Post::holdTrips(bool holds) {
  std::lock_guard guard(admission);
  holdsTrips = holds;
  alertPoller();
}

void Post::send(int peer, Message message) {
  message.peer = peer;
  mpi->send(std::move(message));
  if (mpi->isSending())
    alertPoller();
}

bool Post::deliver(Message reply) {
  if (reply.id % 2) {
    std::lock_guard guard(lock);
    if (auto wanted = answers.find(reply.id); wanted != answers.end())
      wanted->second.emplace(reply.peer, std::move(reply));
    return false;
  }
  auto &pending = *reinterpret_cast<Pending *>(reply.id);
  std::lock_guard guard(pending.lock);
  pending.reply = std::move(reply);
  pending.isDone.store(true, std::memory_order_relaxed);
  if (pending.isParked)
    Scheduler::wake(pending.task);
  ++numReceived;
  return pending.isParked;
}

void Post::lookForReply() {
  orAbort([&] {
    if (std::optional<Message> reply = mpi->receive(/*onlyReplies=*/true))
      deliver(std::move(*reply));
  });
  if (mpi->hasMail())
    alertPoller();
}

Message Post::travel(Call call, HostId target, Message request, bool isBrief) {
  Pending pending{call.task};
  int peer = cluster.jobs.getRank(target);
  int64_t id = request.id = reinterpret_cast<intptr_t>(&pending);
  request.peer = peer;
  for (const TensorRef &tensor : request.tensors)
    toHost(*tensor);
  ++numSent;
  orAbort([&] { mpi->send(std::move(request)); });

  auto isDone = [&] { return pending.isDone.load(std::memory_order_relaxed); };
  for (Clock::time_point end; isBrief && !isDone(); std::this_thread::yield()) {
    for (int i = 0; i < 4 * kLooksBetweenYields && !isDone(); ++i)
      lookForReply();
    if (isDone() || mpi->hasMail())
      break;
    if (end == Clock::time_point() || mpi->isSending())
      end = Clock::now() + kCallerSpinTime;
    else if (Clock::now() > end)
      break;
  }

  std::unique_lock guard(pending.lock);
  std::string name = isDone() ? "" : cluster.jobs.getName(target);
  for (bool isCancelled = false; !isDone();) {
    pending.isParked = true;
    alertPoller();
    Wait wait{.action = "for ",
              .object = name,
              .followsOthers = true,
              .cancellable = !isCancelled};
    if (cluster.scheduler.wait(call, wait, guard) != DFOPS_UNWINDING ||
        isDone())
      continue;
    isCancelled = true;
    ++numSent;
    orAbort([&] { send(peer, Message(Message::Cancel, id)); });
  }
  call.task.forgetAbort();
  return std::move(pending.reply);
}

void Post::release(HostId keeper, int64_t kept) noexcept {
  orAbort([&] {
    send(cluster.jobs.getRank(keeper), Message(Message::Release, kept));
  });
}

void Post::answer(const Message &question, Message reply) {
  reply.kind = Message::Reply;
  reply.id = question.id;
  send(question.peer, std::move(reply));
}

std::map<int, Message> Post::askAll(const std::function<Message(int)> &write,
                                    Clock::time_point until) {
  std::unique_lock guard(lock);
  auto wanted = answers.try_emplace(2 * numQuestions++ + 1).first;
  guard.unlock();
  for (int peer = 0; peer < size; ++peer) {
    if (peer == rank)
      continue;
    Message question = write(peer);
    question.id = wanted->first;
    send(peer, std::move(question));
  }
  for (Clock::duration nap = 50us;; nap = std::min(2 * nap, kLongestSleep)) {
    for (int i = 0; i < size; ++i)
      lookForReply();
    guard.lock();
    if (std::ssize(wanted->second) == size - 1 || Clock::now() >= until ||
        isStopping)
      return std::move(answers.extract(wanted).mapped());
    guard.unlock();
    std::this_thread::sleep_for(nap);
  }
}
