//===- ReadyList.h - Complete rows of a barrier, oldest first -------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_BARRIER_READYLIST_H
#define DFOPS_LIB_RUNTIME_RESOURCES_BARRIER_READYLIST_H

#include "Key.h"
#include "KeyTable.h"

#include <span>

namespace dfops::runtime {

/// The start of a barrier's row. One byte per component, set once it is filled,
/// and then the components follow it.
struct Tuple {
  char *row() { return reinterpret_cast<char *>(this); }
  char &isFilled(size_t component) { return row()[sizeof(Tuple) + component]; }

  /// First, where the slab links its free rows too.
  RowId nextReady;
  uint32_t numMissing;
  Key key;
  int64_t index;
  /// Counts first insertions, so it orders by index and breaks ties.
  uint64_t age;
};

/// Keys mostly complete in the order that they came, and then join a list
/// through their rows. Only the others need a heap.
class ReadyList {
public:
  explicit ReadyList(Slab &slab) : slab(slab) {}

  int64_t size() const { return count; }

  /// After this, `extra` pushes cannot throw.
  void reserve(size_t extra) {
    if (late.size() + extra > late.capacity())
      late.reserve(std::max(late.size() + extra, 2 * late.capacity()));
  }

  [[gnu::always_inline]] void push(RowId row, Tuple &completed) {
    ++count;
    if (first != kNoRow && completed.age < last->age) {
      late.push_back({completed.age, row});
      return std::push_heap(late.begin(), late.end());
    }
    (first == kNoRow ? first : last->nextReady) = row;
    last = &completed;
  }

  /// Gives the oldest rows, which it links in that order.
  void peek(std::span<Tuple *> oldest) {
    RowId *link = &first;
    for (Tuple *&found : oldest) {
      // A late row is older than the last of the list, so `link` leads to one.
      if (!late.empty() && late.front().age < tuple(*link).age) {
        std::pop_heap(late.begin(), late.end());
        tuple(late.back().row).nextReady =
            std::exchange(*link, late.back().row);
        late.pop_back();
      }
      found = &tuple(*link);
      link = &found->nextReady;
    }
  }

  /// Removes and frees the rows that `peek` has just given.
  void free(std::span<Tuple *const> oldest) {
    if (oldest.empty())
      return;
    count -= std::ssize(oldest);
    slab.free(std::exchange(first, oldest.back()->nextReady),
              oldest.back()->row());
  }

  /// In no particular order.
  template <typename Function>
  void forEach(Function function) {
    for (RowId row = first; row != kNoRow; row = tuple(row).nextReady)
      function(row);
    for (Late entry : late)
      function(entry.row);
  }

  /// The lists' slabs must be swapped too.
  void swap(ReadyList &other) {
    std::swap(first, other.first);
    std::swap(last, other.last);
    std::swap(count, other.count);
    late.swap(other.late);
  }

  /// Empties the list, and passes each row to `function`.
  template <typename Function>
  void drain(Function function) {
    while (first != kNoRow)
      function(std::exchange(first, tuple(first).nextReady));
    for (Late entry : std::exchange(late, {}))
      function(entry.row);
    count = 0;
  }

private:
  struct Late {
    bool operator<(const Late &other) const { return age > other.age; }
    uint64_t age;
    RowId row;
  };

  Tuple &tuple(RowId row) { return *reinterpret_cast<Tuple *>(slab[row]); }

  Slab &slab;
  RowId first = kNoRow;
  Tuple *last = nullptr;
  int64_t count = 0;
  std::vector<Late> late;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_BARRIER_READYLIST_H
