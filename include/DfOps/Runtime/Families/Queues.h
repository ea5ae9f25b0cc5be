//===- Queues.h - Queues that sort or shuffle ---------------------*- C -*-===//

#ifndef DFOPS_RUNTIME_FAMILIES_QUEUES_H
#define DFOPS_RUNTIME_FAMILIES_QUEUES_H

/// The first setting of a queue, unless it is first in, first out and has none.
typedef enum DfOpsQueueOrder {
  DFOPS_BY_PRIORITY = 1,
  /// The others are how many elements stay while it is open, and two seeds.
  DFOPS_SHUFFLED = 2,
} DfOpsQueueOrder;

#endif // DFOPS_RUNTIME_FAMILIES_QUEUES_H
