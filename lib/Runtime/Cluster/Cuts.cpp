//===- Cuts.cpp - Checkpoints of several processes ------------------------===//

#include "Cuts.h"

#include "../Checkpoint/Keys.h"

using namespace dfops::runtime;

static void pack(const State &state, Message &message) {
  message.add(std::ssize(state.parts));
  for (const auto &[name, part] : state.parts)
    message.add(name).add(part.dtype).add(retainTensor(part.tensor.get()));
}

static State unpack(Message &message) {
  State state;
  for (int64_t count = message.takeWord(); count > 0; --count) {
    std::string name(message.takeText());
    int64_t dtype = message.takeWord();
    state.add(std::move(name), dtype, message.takeTensor());
  }
  return state;
}

bool Cuts::isElsewhere(const DfOpsResource &spec) const {
  return spec.job != DFOPS_OWN_HOST && cluster.jobs.getHome(spec) != post.own;
}

std::vector<const DfOpsResource *> Cuts::getResourcesOf(int rank) const {
  HostId host = cluster.jobs.getHostOfRank(rank);
  std::vector<const DfOpsResource *> own;
  for (const DfOpsResource &spec : cluster.getResources(host))
    if (*spec.name && isSaved(spec) &&
        (spec.job == DFOPS_OWN_HOST || cluster.jobs.getHome(spec) == host))
      own.push_back(&spec);
  return own;
}

std::vector<const DfOpsResource *> Cuts::getResources() const {
  std::vector<const DfOpsResource *> all;
  for (int rank = 1; rank < post.size; ++rank)
    std::ranges::copy(getResourcesOf(rank), std::back_inserter(all));
  return all;
}

std::map<int, Message> Cuts::command(const std::function<Message(int)> &write) {
  std::map<int, Message> replies = post.askAll(write);
  for (auto &[rank, reply] : replies)
    if (auto status = DfOpsStatus(reply.takeWord()))
      raise(status, reply.takeText(), " (on ",
            cluster.jobs.getName(cluster.jobs.getHostOfRank(rank)), ")");
  return replies;
}

void Cuts::pause(int64_t timeoutMs) {
  post.holdTrips(true);
  cut.emplace(cluster.scheduler, registry, timeoutMs);
}

void Cuts::resume() {
  cut.reset();
  post.holdTrips(false);
  commits.clear();
}

void Cuts::atCut(int64_t timeoutMs, const std::function<void()> &body) {
  if (post.rank != 0)
    raise(DFOPS_FAILED_PRECONDITION, "only the first host saves and restores");
  if (timeoutMs < -1)
    raise(DFOPS_INVALID_ARGUMENT, "a timeout must be -1 or more, not ",
          timeoutMs);
  auto resumeAll = [&] {
    resume();
    command(Message::Resume);
  };
  const Post::Clock::time_point start = Post::Clock::now();
  // The holder of a lock may need a process that has paused. Then all go on,
  // and the next attempt may take longer.
  for (int64_t attempt = 0;; ++attempt) {
    bool hasPaused = false;
    try {
      int64_t allowance = 5 + attempt;
      pause(allowance);
      command([&](int) {
        return std::move(Message(Message::Pause).add(allowance));
      });
      hasPaused = true;
      body();
      break;
    } catch (const Failure &failure) {
      resumeAll();
      if (hasPaused || failure.code != DFOPS_DEADLINE_EXCEEDED ||
          (timeoutMs >= 0 &&
           Post::Clock::now() - start >= std::chrono::milliseconds(timeoutMs)))
        throw;
    } catch (...) {
      resumeAll();
      throw;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  resumeAll();
}

Peers::States Cuts::save() {
  States states;
  for (auto &[rank, reply] : command(Message::Save))
    for (const DfOpsResource *spec : getResourcesOf(rank))
      states.emplace_back(spec, unpack(reply));
  return states;
}

void Cuts::prepareLoad(const States &states) {
  std::map<const DfOpsResource *, const State *> bySpec;
  for (const auto &[spec, state] : states)
    bySpec[spec] = &state;
  command([&](int rank) {
    Message message(Message::Prepare);
    for (const DfOpsResource *spec : getResourcesOf(rank))
      if (message.add(bySpec.contains(spec)); bySpec.contains(spec))
        pack(*bySpec[spec], message);
    return message;
  });
}

void Cuts::obey(Message &command, Message &reply) {
  switch (command.kind) {
  case Message::Pause:
    return pause(command.takeWord());
  case Message::Save:
    for (const DfOpsResource *spec : getResourcesOf(post.rank))
      pack(registry.find(*spec).save(), reply);
    return;
  case Message::Prepare:
    for (const DfOpsResource *spec : getResourcesOf(post.rank)) {
      try {
        if (command.takeWord())
          commits.push_back(registry.find(*spec).prepareLoad(unpack(command)));
      } catch (const Failure &failure) {
        raise(failure.code, "cannot restore ", describe(*spec), ": ",
              failure.message);
      }
    }
    return;
  case Message::Commit:
    for (const Commit &each : commits)
      each();
    return;
  default:
    return resume();
  }
}

/// On another thread, since a cut waits for tasks that may need the poller.
void Cuts::handle(Message message) {
  struct Order {
    Cuts &cuts;
    Message command;
  };
  auto run = [](void *erased) {
    std::unique_ptr<Order> order(static_cast<Order *>(erased));
    std::lock_guard guard(order->cuts.lock);
    Message reply;
    try {
      order->cuts.obey(order->command, reply.add(DFOPS_OK));
    } catch (const Failure &failure) {
      (reply = Message()).add(failure.code).add(failure.message);
    } catch (const std::bad_alloc &) {
      (reply = Message()).add(DFOPS_RESOURCE_EXHAUSTED).add("out of memory");
    }
    order->cuts.post.answer(order->command, std::move(reply));
  };
  auto *order = new Order{*this, std::move(message)};
  if (!cluster.scheduler.getThreads().start({run, order}))
    run(order);
}
