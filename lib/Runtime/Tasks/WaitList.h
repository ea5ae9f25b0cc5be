//===- WaitList.h - Tasks in line at a resource ---------------------------===//

#ifndef DFOPS_LIB_RUNTIME_TASKS_WAITLIST_H
#define DFOPS_LIB_RUNTIME_TASKS_WAITLIST_H

#include "Scheduler.h"

namespace dfops::runtime {

/// A first-in, first-out list of requests that live on their tasks' stacks. The
/// resource's lock guards it.
template <typename Request>
class WaitList {
public:
  class Entry : public Request {
  public:
    explicit Entry(Task &task, Request request = {})
        : Request(request), task(task) {}
    Entry(const Entry &) = delete;
    ~Entry() { leave(); }

    bool isWaiting() const { return list; }
    Entry *getNext() const { return next; }

    void leave() {
      if (!list)
        return;
      (previous ? previous->next : list->first) = next;
      (next ? next->previous : list->last) = previous;
      list = nullptr;
    }

    void leaveAndWake() {
      leave();
      Scheduler::wake(task);
    }

    Task &task;

  private:
    friend WaitList;
    WaitList *list = nullptr;
    Entry *previous = nullptr, *next = nullptr;
  };

  bool empty() const { return !first; }
  Entry *front() const { return first; }

  void pushBack(Entry &entry) { insert(entry, last, nullptr); }
  void pushFront(Entry &entry) { insert(entry, nullptr, first); }

  /// `function` may remove the entry that it is given.
  template <typename Function>
  void forEach(Function function) {
    for (Entry *entry = first; entry;)
      function(*std::exchange(entry, entry->next));
  }

  void wakeAll() {
    while (first)
      first->leaveAndWake();
  }

private:
  void insert(Entry &entry, Entry *previous, Entry *next) {
    entry.list = this;
    entry.previous = previous;
    entry.next = next;
    (previous ? previous->next : first) = &entry;
    (next ? next->previous : last) = &entry;
  }

  Entry *first = nullptr, *last = nullptr;
};

struct NoRequest {};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_TASKS_WAITLIST_H
