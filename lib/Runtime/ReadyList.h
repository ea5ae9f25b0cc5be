//===- ReadyList.h - Complete rows of a barrier, oldest first -------------===//

#ifndef DFOPS_LIB_RUNTIME_READYLIST_H
#define DFOPS_LIB_RUNTIME_READYLIST_H

#include "Key.h"
#include "KeyTable.h"

#include <span>

namespace dfops::runtime {

/// The start of a barrier's row. One byte per component, set once it is filled,
/// and then the components follow it.
struct Tuple {
  char *row() { return reinterpret_cast<char *>(this); }
  char &isFilled(size_t component) { return row()[sizeof(Tuple) + component]; }

  Key key;
  int64_t index;
  /// Counts first insertions, so it orders by index and breaks ties.
  uint64_t age;
  uint32_t numMissing;
  RowId nextReady = kNoRow;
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

  void push(RowId row) {
    ++count;
    uint64_t age = tuple(row).age;
    if (first != kNoRow && age < tuple(last).age) {
      late.push_back({age, row});
      return std::push_heap(late.begin(), late.end());
    }
    (first == kNoRow ? first : tuple(last).nextReady) = row;
    last = row;
  }

  /// Gives the rows that as many calls of `pop` would.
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

  /// The row must have been peeked at.
  RowId pop() {
    --count;
    return std::exchange(first, tuple(first).nextReady);
  }

  /// Empties the list, and passes each row to `function`.
  template <typename Function>
  void drain(Function function) {
    while (first != kNoRow)
      function(pop());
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
  RowId first = kNoRow, last = kNoRow;
  int64_t count = 0;
  std::vector<Late> late;
};

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_READYLIST_H
