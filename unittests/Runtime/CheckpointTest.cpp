//===- CheckpointTest.cpp - Cuts, crashes, full disks and damage ----------===//

#include "Harness.h"

#include <csignal>
#include <filesystem>
#include <fstream>
#include <latch>
#include <set>
#include <sstream>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <thread>

using namespace dfops::test;
using testing::HasSubstr;
namespace fs = std::filesystem;

// The linker sends the runtime's changes to a folder here. The process dies
// before the one that finds this at zero.
static int changesUntilDeath = -1;
constexpr int kDied = 100;

static void countChange() {
  if (changesUntilDeath >= 0 && changesUntilDeath-- == 0)
    _exit(kDied);
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
int __real_rename(const char *, const char *);
int __real_link(const char *, const char *);
int __real_unlink(const char *);
int __wrap_rename(const char *from, const char *to) {
  countChange();
  return __real_rename(from, to);
}
int __wrap_link(const char *from, const char *to) {
  countChange();
  return __real_link(from, to);
}
int __wrap_unlink(const char *path) {
  countChange();
  return __real_unlink(path);
}
// What a process wrote outlives it anyway, and waiting for a disk is slow.
int __wrap_fsync(int) {
  countChange();
  return 0;
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace {

enum : uint8_t { kFirst, kSecond, kMutex, kQueue };

/// Two variables, which the tests keep equal.
struct Pair : Program {
  Pair()
      : Program({resource(DFOPS_VARIABLE, "first", &kI64, 1),
                 resource(DFOPS_VARIABLE, "second", &kI64, 1),
                 resource(DFOPS_MUTEX, "both"),
                 resource(DFOPS_QUEUE, "queue", &kI64, 1)}) {}
  explicit Pair(int64_t number) : Pair() {
    run([&](DfOpsTask *task) {
      assign(task, kFirst, number);
      return assign(task, kSecond, number);
    });
  }

  static DfOpsStatus assign(DfOpsTask *task, int which, int64_t number) {
    DfOpsValue value = {number};
    return dfopsScalarAssign(task, kSite, handle<DfOpsVariable>(task, which),
                             &value);
  }
  Numbers read() {
    std::array<DfOpsValue, 2> values = {};
    run([&](DfOpsTask *task) {
      dfopsScalarRead(task, kSite, handle<DfOpsVariable>(task, kFirst),
                      &values[kFirst]);
      return dfopsScalarRead(task, kSite, handle<DfOpsVariable>(task, kSecond),
                             &values[kSecond]);
    });
    return {values[kFirst].bits, values[kSecond].bits};
  }
  DfOpsStatus save(const fs::path &prefix, int64_t timeout = -1) {
    return record(dfopsSessionSave(session, prefix.c_str(), timeout));
  }
  DfOpsStatus restore(const fs::path &prefix) {
    return record(dfopsSessionRestore(session, prefix.c_str(), -1));
  }
};

struct CheckpointTest : testing::Test {
  ~CheckpointTest() override { fs::remove_all(folder); }

  Numbers readSaved() const {
    Pair pair;
    EXPECT_EQ(pair.restore(prefix), DFOPS_OK) << pair.message;
    return pair.read();
  }

  std::set<std::string> listFiles() const {
    std::set<std::string> names;
    for (const fs::directory_entry &file : fs::directory_iterator(folder))
      names.insert(file.path().filename());
    return names;
  }

  /// Saves twos in another process, and gives its status.
  int saveInChild(const std::function<void()> &prepare) const {
    pid_t child = fork();
    if (child == 0) {
      Pair pair(2);
      prepare();
      _exit(pair.save(prefix));
    }
    int status = 0;
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : kDied;
  }

  const fs::path folder = fs::path(testing::TempDir()) /
                          ("dfops-checkpoint-" + std::to_string(getpid())),
                 prefix = folder / "state";
  const std::set<std::string> usualFiles = {"state.data-00000-of-00001",
                                            "state.index"};
};

TEST_F(CheckpointTest, DeathAtAnyChangeLeavesOneStateWhole) {
  std::set<Numbers> seen;
  for (int changes = 0, status = kDied; status == kDied; ++changes) {
    // This one starts from whatever the last death left.
    ASSERT_EQ(Pair(1).save(prefix), DFOPS_OK);
    EXPECT_EQ(listFiles(), usualFiles) << changes;
    status = saveInChild([&] { changesUntilDeath = changes; });
    seen.insert(readSaved());
  }
  EXPECT_EQ(seen, (std::set<Numbers>{{1, 1}, {2, 2}}));
  EXPECT_EQ(readSaved(), (Numbers{2, 2}));
  EXPECT_EQ(listFiles(), usualFiles);
}

TEST_F(CheckpointTest, DeathOrAFullDiskAtAnyByteLeavesTheOldState) {
  ASSERT_EQ(Pair(1).save(prefix), DFOPS_OK);
  for (rlim_t room = 0; room < fs::file_size(folder / "state.index");
       room += 11) {
    for (bool dies : {true, false}) {
      int status = saveInChild([&] {
        // No handler, which TSan might run too late.
        std::signal(SIGXFSZ, dies ? SIG_DFL : SIG_IGN);
        prctl(PR_SET_DUMPABLE, 0);
        rlimit limit = {room, room};
        setrlimit(RLIMIT_FSIZE, &limit);
      });
      ASSERT_EQ(status, dies ? kDied : DFOPS_RESOURCE_EXHAUSTED) << room;
      ASSERT_EQ(readSaved(), (Numbers{1, 1})) << room;
    }
    EXPECT_EQ(listFiles(), usualFiles) << room;
  }
}

TEST_F(CheckpointTest, DamageIsDataLossThatChangesNothing) {
  ASSERT_EQ(Pair(1).save(prefix), DFOPS_OK);
  for (const std::string &name : usualFiles) {
    std::string whole =
        (std::ostringstream() << std::ifstream(folder / name).rdbuf()).str();
    auto isRefused = [&](const std::string &bytes) {
      std::ofstream(folder / name) << bytes;
      Pair pair(5);
      DfOpsStatus status = pair.restore(prefix);
      EXPECT_EQ(pair.read(), status ? Numbers({5, 5}) : Numbers({1, 1}));
      if (status) {
        EXPECT_EQ(status, DFOPS_DATA_LOSS);
        EXPECT_THAT(pair.message, HasSubstr(name));
      }
      return status != DFOPS_OK;
    };
    for (size_t at = 0; at < whole.size(); ++at) {
      EXPECT_TRUE(isRefused(whole.substr(0, at))) << name << " cut at " << at;
      for (int bit : {1, 128}) {
        std::string flipped = whole;
        flipped[at] = char(flipped[at] ^ bit);
        // An index has padding, which nothing reads.
        EXPECT_TRUE(isRefused(flipped) || name == "state.index") << at;
      }
    }
    EXPECT_FALSE(isRefused(whole));
  }
}

TEST_F(CheckpointTest, NoCriticalSectionIsHalfInACut) {
  Pair pair(0);
  std::atomic<int64_t> next = 0;
  std::atomic<bool> isDone = false;
  auto work = [&](DfOpsTask *task, int64_t) {
    auto *mutex = handle<DfOpsMutex>(task, kMutex);
    while (!isDone && !dfopsPoll(task) &&
           !dfopsMutexLock(task, kSite, mutex, kNever)) {
      int64_t number = ++next;
      Pair::assign(task, kFirst, number);
      for (int i = 0; i < 20; ++i)
        dfopsPoll(task);
      Pair::assign(task, kSecond, number);
      dfopsMutexUnlock(mutex);
    }
    return DFOPS_OK;
  };
  std::jthread caller([&] {
    pair.run([&](DfOpsTask *task) { return parallel(task, 3, work); });
  });
  for (std::set<int64_t> seen; seen.size() < 20;) {
    EXPECT_FALSE(dfopsSessionSave(pair.session, prefix.c_str(), -1));
    Numbers saved = readSaved();
    EXPECT_EQ(saved[kFirst], saved[kSecond]);
    seen.insert(saved[kFirst]);
  }
  isDone = true;
}

TEST_F(CheckpointTest, ALockThatStaysHeldIsNamed) {
  Pair pair(0);
  std::latch isLocked(1);
  dfopsSessionAttachHost(pair.session);
  std::jthread caller([&] {
    pair.run([&](DfOpsTask *task) {
      auto *mutex = handle<DfOpsMutex>(task, kMutex);
      dfopsMutexLock(task, kSite, mutex, kNever);
      isLocked.count_down();
      DfOpsValue never;
      DfOpsStatus status = dfopsQueueDequeue(
          task, kSite, handle<DfOpsQueue>(task, kQueue), kNever, &never);
      dfopsMutexUnlock(mutex);
      return status;
    });
  });
  isLocked.wait();
  // Until the caller has parked, the message is of that.
  do
    EXPECT_EQ(pair.save(prefix, 5), DFOPS_DEADLINE_EXCEEDED);
  while (pair.message.find("mutex \"both\"") == std::string::npos);
  dfopsSessionCancel(pair.session);
  caller.join();
  EXPECT_EQ(pair.save(prefix, 0), DFOPS_OK);
}

TEST_F(CheckpointTest, WhatNoModuleDeclaresIsKept) {
  ASSERT_EQ(Pair(1).save(prefix), DFOPS_OK);
  Program half({resource(DFOPS_VARIABLE, "first", &kI64, 1)});
  ASSERT_FALSE(dfopsSessionRestore(half.session, prefix.c_str(), -1));
  half.run([](DfOpsTask *task) { return Pair::assign(task, kFirst, 7); });
  ASSERT_FALSE(dfopsSessionSave(half.session, prefix.c_str(), -1));
  EXPECT_EQ(readSaved(), (Numbers{7, 1}));
}

} // namespace
