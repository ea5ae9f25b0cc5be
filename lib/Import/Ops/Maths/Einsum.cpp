//===- Einsum.cpp - Sums of products, by an equation ----------------------===//

#include "../../Builders/Kernels.h"
#include "../NodeBuilder.h"
#include "Maths.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace mlir::dfops;
using namespace mlir::dfops::graph;

namespace {

/// A letter, or an axis of the ellipsis: -1 is its last.
using Label = int;
using Labels = SmallVector<Label>;

/// The subscripts of one tensor.
struct Term {
  static std::optional<Term> parse(StringRef text) {
    auto [before, after] = text.split("...");
    if (before.contains('.') || after.contains('.'))
      return std::nullopt;
    return Term{before, after, before.size() != text.size()};
  }

  int64_t countLetters() const { return int64_t(before.size() + after.size()); }

  Labels getLabels(int64_t ellipsisRank) const {
    Labels labels(before.bytes());
    for (Label axis = hasEllipsis ? -Label(ellipsisRank) : 0; axis < 0; ++axis)
      labels.push_back(axis);
    llvm::append_range(labels, after.bytes());
    return labels;
  }

  StringRef before, after;
  bool hasEllipsis;
};

struct Operand {
  Value value;
  Labels labels;
};

class Einsum {
public:
  explicit Einsum(NodeBuilder &b) : b(b), element(getElementType(b.input(0))) {}

  void convert();

private:
  bool parse();
  bool labelInputs();
  void matchSizes();
  Operand sumTo(ArrayRef<Operand> factors, ArrayRef<Label> wanted);
  Value inflate(const Operand &diagonal, ArrayRef<Label> labels);

  Dims getDims(ArrayRef<Label> labels) {
    return llvm::map_to_vector(labels, [&](Label own) { return sizes[own]; });
  }

  NodeBuilder &b;
  Type element;
  /// The result's comes last.
  SmallVector<Term> terms;
  SmallVector<Operand> operands;
  /// Of the only input with an ellipsis, if its rank is not known.
  std::optional<RankedView> view;
  int64_t ellipsisRank = 0;
  llvm::MapVector<Label, Value> sizes;
};

} // namespace

static constexpr StringLiteral kProblem = "the shapes do not fit the equation";

bool Einsum::parse() {
  constexpr size_t kLongestTerm = 254;
  StringRef equation = b.getString("equation");
  auto [inputs, output] = equation.split("->");
  SmallVector<StringRef> texts;
  inputs.split(texts, ',');
  bool isValid = equation.count("->") == 1 && texts.size() == b.inputs.size() &&
                 texts.size() <= 2 &&
                 llvm::all_of(output, [&, &inputs = inputs](char c) {
                   return c == '.' || (c != ',' && inputs.contains(c));
                 });
  texts.push_back(output);
  for (StringRef text : texts) {
    std::optional<Term> term = Term::parse(text);
    isValid &= term && text.size() <= kLongestTerm;
    terms.push_back(term.value_or(Term()));
  }
  if (!isValid)
    b.refuse() << "needs an 'equation' like 'ab,bc->ac', with a term for each "
                  "of its one or two inputs, not '"
               << equation << "'";
  return isValid;
}

bool Einsum::labelInputs() {
  for (auto [input, term] : llvm::zip(b.inputs, terms)) {
    Value value =
        term.hasEllipsis ? input : b.withRank(input, term.countLetters());
    if (!hasRank(value)) {
      if (llvm::count_if(llvm::drop_end(terms),
                         [](Term own) { return own.hasEllipsis; }) > 1 ||
          !terms.back().hasEllipsis) {
        b.refuse() << "needs to know the rank of an input with '...', unless "
                      "only it and the result have one";
        return false;
      }
      value =
          view.emplace(b, value, term.before.size(), term.after.size()).get();
    }
    int64_t rest = getRank(value) - term.countLetters();
    if (rest < 0 || (rest > 0 && !terms.back().hasEllipsis)) {
      b.failNode(kProblem, element);
      return false;
    }
    ellipsisRank = std::max(ellipsisRank, rest);
    operands.push_back({value, term.getLabels(rest)});
  }
  return true;
}

/// The axes of an ellipsis broadcast, and those of a letter must be equal.
void Einsum::matchSizes() {
  for (Operand &operand : operands) {
    for (auto [label, dim] :
         llvm::zip_equal(operand.labels, b.getDims(operand.value))) {
      Value &size = sizes[label];
      if (size && label < 0) {
        auto asShape = [&](Value own) {
          return b.makeVector(own, b.getIndexType());
        };
        size = b.extract(b.getBroadcastShape({asShape(size), asShape(dim)}),
                         b.index(0));
      } else if (!size || !getConstantIntValue(size)) {
        size = dim;
      }
    }
  }
  bool broadcasts = operands.size() == 2 && terms[0].hasEllipsis &&
                    terms[1].hasEllipsis && ellipsisRank > 0;
  for (Operand &operand : operands) {
    Dims dims = getDims(operand.labels);
    if (broadcasts) {
      Dims stretched = b.getDims(operand.value);
      for (auto [label, own, dim] :
           llvm::zip_equal(operand.labels, stretched, dims))
        own = label < 0 ? dim : own;
      operand.value = b.broadcastTo(operand.value,
                                    b.makeVector(stretched, b.getIndexType()));
    }
    operand.value = fit(b, operand.value, dims, kProblem);
  }
}

/// The result has each of the wanted labels that the factors have, once.
Operand Einsum::sumTo(ArrayRef<Operand> factors, ArrayRef<Label> wanted) {
  SetVector<Label> loops;
  for (Label label : wanted)
    for (const Operand &factor : factors)
      if (llvm::is_contained(factor.labels, label))
        loops.insert(label);
  Labels kept(loops.getArrayRef());
  if (factors.size() == 1 && factors[0].labels == kept)
    return factors[0];
  for (const Operand &factor : factors)
    loops.insert_range(factor.labels);
  auto locate = [&](ArrayRef<Label> labels) -> Subscripts {
    return llvm::map_to_vector(labels, [&](Label label) {
      return b.getAffineDimExpr(llvm::find(loops, label) - loops.begin());
    });
  };
  Values values;
  SmallVector<Subscripts> places;
  for (const Operand &factor : factors) {
    values.push_back(factor.value);
    places.push_back(locate(factor.labels));
  }
  return {
      contract(b, loops.size(), values, places, getDims(kept), locate(kept)),
      kept};
}

/// A label that the result repeats makes a diagonal, among zeros.
Value Einsum::inflate(const Operand &diagonal, ArrayRef<Label> labels) {
  Type type = getElementType(diagonal.value);
  return b.generate(getDims(labels), type, diagonal.value, [&](ValueRange at) {
    auto first = [&](Label label) {
      return at[llvm::find(labels, label) - labels.begin()];
    };
    Value isDiagonal = b.number(1, b.getI1Type());
    for (auto [label, position] : llvm::zip_equal(labels, at))
      isDiagonal = b.both(isDiagonal, b.equal(position, first(label)));
    return b.select(
        isDiagonal,
        b.extract(diagonal.value, llvm::map_to_vector(diagonal.labels, first)),
        b.number(0, type));
  });
}

void Einsum::convert() {
  if (!parse() || !labelInputs())
    return;
  matchSizes();
  Labels labels = terms.back().getLabels(ellipsisRank);
  // What only one factor has is summed first, which saves multiplying.
  if (operands.size() == 2)
    for (size_t i : {0, 1})
      operands[i] =
          sumTo(operands[i],
                llvm::filter_to_vector(operands[i].labels, [&](Label own) {
                  return llvm::is_contained(labels, own) ||
                         llvm::is_contained(operands[1 - i].labels, own);
                }));
  Operand sums = sumTo(operands, labels);
  Value result = castElements(
      b, sums.labels == labels ? sums.value : inflate(sums, labels), element);
  b.setResult(view ? view->restore(result, int64_t(terms.back().before.size()))
                   : result);
}

void graph::addEinsumOp(OpTable &table) {
  table["Einsum"] = {"TT*", [](NodeBuilder &b) { Einsum(b).convert(); },
                     kNumber};
}
