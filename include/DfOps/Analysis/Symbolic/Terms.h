//===- Terms.h - Symbolic values of handles and indices -------------------===//

#ifndef DFOPS_ANALYSIS_SYMBOLIC_TERMS_H
#define DFOPS_ANALYSIS_SYMBOLIC_TERMS_H

#include "DfOps/Analysis/Facts/Resources.h"

#include <deque>

namespace mlir::dfops {

struct Task;

/// What is known of an integer, handle, lock, temporary, task, promise,
/// function or place in memory. Two values with one term are equal. A lock has
/// the term of its mutex.
struct Term {
  enum class Kind : uint8_t {
    // Leaves. Each is made once, and equals only itself.
    /// `number` says whether it was loaded from memory or from a tensor. With a
    /// `subject`, it is a ticket that an atomic op drew from that counter.
    Opaque,
    /// The index of the loop `subject`. Its operand, if any, is a lower bound.
    Induction,
    /// What one execution of the op `subject` made, or that function.
    Instance,
    /// Any of its operands.
    OneOf,

    Constant,
    /// The operand plus `number`.
    Offset,
    // For these three, `number` says whether the operands are unsigned.
    Min,
    Max,
    Less,
    Not,
    Select,
    /// Any other pure op.
    Apply,
    /// The resource `subject`, with its index as the operand.
    Handle,
    /// The part of the memory of its first operand that its second selects, in
    /// the way that `number` stands for. With no operands, a global.
    Part,
  };

  bool is(Kind other) const { return kind == other; }
  bool isLeaf() const { return kind <= Kind::OneOf; }
  /// Whether it is the index of a `parallel`.
  bool isWorker() const;
  bool isEquality() const { return is(Kind::Apply) && !subject; }
  /// Null unless this is a `Handle`.
  const Resource *getResource() const {
    return is(Kind::Handle) ? static_cast<const Resource *>(subject) : nullptr;
  }
  /// For an `Induction` or an `Instance`.
  Operation *getOp() const {
    return static_cast<Operation *>(const_cast<void *>(subject));
  }
  /// For an `Apply`: `addi`, for example. Else empty.
  StringRef getOpName() const {
    return is(Kind::Apply) && subject
               ? OperationName::getFromOpaquePointer(subject).stripDialect()
               : "";
  }
  /// Null unless this is the `Handle` of a member of a family.
  const Term *getIndex() const {
    return is(Kind::Handle) && !operands.empty() ? operands.front() : nullptr;
  }
  /// The term and the constant that an integer is the sum of. The term of a
  /// constant is null.
  std::pair<const Term *, int64_t> splitOffset() const;

  /// Each `Handle` and `Instance` that this may be. An `Opaque` term among them
  /// stands for anything else.
  SmallVector<const Term *, 2> getAlternatives() const;
  bool mayBeUnknown() const;
  /// How much it holds before a supplier waits; -1 for no known bound.
  int64_t getCapacity() const;
  /// For diagnostics: `mutex "account"[3]`.
  std::string describe() const;

  Kind kind;
  int64_t number = 0;
  const void *subject = nullptr;
  SmallVector<const Term *, 2> operands = {};
  /// For a leaf: the task that computes it. For a task's own term: that task.
  const Task *task = nullptr;
  /// Counts terms from 1, in the order that they were made.
  unsigned id = 0;
  /// The largest `id` of a leaf in it, or 0 if it is the same in every run.
  unsigned newestLeaf = 0;
  unsigned depth = 0;
  /// For an `Induction`, where known. Two tickets are at least a `step` apart.
  const Term *bound = nullptr, *step = nullptr;
};

/// Whether two handles may name the same thing.
bool mayAlias(const Term *lhs, const Term *rhs);

/// Owns terms, and keeps them in a normal form.
class TermTable {
public:
  using Substitution = llvm::SmallDenseMap<const Term *, const Term *>;

  unsigned getNextId() const { return terms.size() + 1; }

  /// The task of the leaves that are made from now on.
  void setTask(const Task *task) { currentTask = task; }

  const Term *opaque() { return leaf({Term::Kind::Opaque}); }
  const Term *leaf(Term term);
  const Term *constant(int64_t value);
  const Term *handle(const Resource &resource, const Term *index);
  const Term *global(Attribute symbol);
  const Term *part(const Term *memory, const Term *index, size_t way);
  const Term *select(const Term *condition, const Term *onTrue,
                     const Term *onFalse);
  const Term *equal(const Term *lhs, const Term *rhs) {
    return symmetric(Term::Kind::Apply, 0, lhs, rhs);
  }
  /// A value that may be any of these handles, temporaries or tasks.
  const Term *oneOf(ArrayRef<const Term *> choices);
  /// The result of a pure op on integers.
  const Term *apply(Operation *op, ArrayRef<const Term *> operands);
  /// The mutex that guards a variable, or null if none may.
  const Term *guardOf(const Term *variable, const ResourceTable &resources);

  /// Applies `replaced`, after adding to it a new leaf for each unknown value
  /// from `firstId` on. One analysis of a function so serves many calls.
  const Term *renew(const Term *term, unsigned firstId, Substitution &replaced);

private:
  const Term *intern(Term term);
  const Term *offset(const Term *base, int64_t amount);
  const Term *negate(const Term *condition);
  const Term *fold(Operation *op, ArrayRef<const Term *> operands);
  const Term *compare(Operation *op, const Term *lhs, const Term *rhs);
  const Term *symmetric(Term::Kind kind, int64_t number, const Term *lhs,
                        const Term *rhs);

  std::deque<Term> terms;
  const Task *currentTask = nullptr;
  DenseMap<std::tuple<unsigned, int64_t, const void *, const Term *,
                      const Term *, const Term *>,
           const Term *>
      interned;
  /// The index of an alternative that has no constant one.
  const Term *anyIndex = opaque();
  DenseMap<unsigned, const Resource *> guards;
};

} // namespace mlir::dfops

#endif // DFOPS_ANALYSIS_SYMBOLIC_TERMS_H
