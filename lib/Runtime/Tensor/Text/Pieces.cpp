//===- Pieces.cpp - Joining and splitting strings -------------------------===//

#include "../../Tasks/Task.h"
#include "Text.h"

#include "DfOps/Runtime/Families/Strings.h"

using namespace dfops::runtime;

using Pieces = std::vector<std::string_view>;

/// Element `i` is `pieceAt(i, 0)` to `pieceAt(i, numPieces - 1)`, joined.
template <typename PieceAt>
static TensorRef join(Shape shape, int64_t numPieces,
                      std::string_view separator, PieceAt pieceAt) {
  size_t bytes = 0;
  int64_t count = numPieces ? numElements(shape) : 0;
  for (int64_t i = 0; i < count; ++i)
    for (int64_t j = 0; j < numPieces; ++j)
      if ((bytes += pieceAt(i, j).size() + separator.size()) >
          size_t(kMaxTensorBytes))
        throw std::bad_alloc();
  return writeStrings(shape, bytes, [&](int64_t i, char *out) {
    for (int64_t j = 0; j < numPieces; ++j) {
      if (j)
        out = std::ranges::copy(separator, out).out;
      out = std::ranges::copy(pieceAt(i, j), out).out;
    }
    return out;
  });
}

DfOpsStatus dfopsStringJoin(DfOpsTask *task, const DfOpsSite *site,
                            const char *separator, int64_t separatorSize,
                            int64_t count, const DfOpsValue *values,
                            DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    std::vector<const DfOpsTensor *> tensors;
    std::vector<Broadcast> parts;
    for (const DfOpsValue &value : std::span(values, count)) {
      tensors.push_back(value.tensor);
      parts.emplace_back(*value.tensor);
    }
    results[0].tensor =
        join(getCommonShape(tensors), count, {separator, size_t(separatorSize)},
             [&](int64_t i, int64_t j) { return parts[j][i]; })
            .release();
    return DFOPS_OK;
  });
}

DfOpsStatus dfopsStringJoinRuns(DfOpsTask *task, const DfOpsSite *site,
                                const char *separator, int64_t separatorSize,
                                DfOpsTensor *strings, DfOpsTensor *splits,
                                DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    toHost(*splits);
    std::span bounds = elementsOf<const int64_t>(*splits);
    Strings texts(*strings);
    if (bounds.empty() || bounds.front() != 0 ||
        bounds.back() != texts.size() || !std::ranges::is_sorted(bounds))
      return call.fail(DFOPS_INVALID_ARGUMENT,
                       "the splits must rise from 0 to ", texts.size());
    int64_t numRuns = std::ssize(bounds) - 1;
    size_t bytes = 0;
    for (int64_t i = 0; i < texts.size(); ++i)
      bytes += texts[i].size() + separatorSize;
    results[0].tensor =
        writeStrings({&numRuns, 1}, bytes, [&](int64_t run, char *out) {
          for (int64_t i = bounds[run]; i < bounds[run + 1]; ++i) {
            if (i > bounds[run])
              out = std::copy_n(separator, separatorSize, out);
            out = std::ranges::copy(texts[i], out).out;
          }
          return out;
        }).release();
    return DFOPS_OK;
  });
}

namespace {
/// Counts through some axes of a tensor, the first of them fastest.
class Walk {
public:
  void add(Shape shape, int64_t axis) {
    axes.emplace_back(shape[axis], numElements(shape.subspan(axis + 1)));
    count *= shape[axis];
  }
  int64_t size() const { return int64_t(count); }
  int64_t getOffset(int64_t step) const {
    int64_t offset = 0;
    for (auto [size, stride] : axes) {
      offset += step % size * stride;
      step /= size;
    }
    return offset;
  }

private:
  std::vector<std::pair<int64_t, int64_t>> axes;
  uint64_t count = 1;
};
} // namespace

DfOpsStatus dfopsStringReduce(DfOpsTask *task, const DfOpsSite *site,
                              const char *separator, int64_t separatorSize,
                              DfOpsTensor *strings, DfOpsTensor *axes,
                              int64_t keepDims, DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    toHost(*axes);
    Shape shape = shapeOf(*strings);
    int64_t rank = strings->rank;
    std::vector<bool> isReduced(rank);
    Walk reduced, kept;
    for (int64_t given : elementsOf<const int64_t>(*axes)) {
      if (given < -rank || given >= rank)
        return call.fail(DFOPS_OUT_OF_RANGE, "axis ", given,
                         " is out of range for ", rank, " dimensions");
      int64_t axis = given < 0 ? given + rank : given;
      if (isReduced[axis])
        return call.fail(DFOPS_INVALID_ARGUMENT, "axis ", axis,
                         " is named twice");
      isReduced[axis] = true;
      reduced.add(shape, axis);
    }
    std::vector<int64_t> dims;
    for (int64_t axis = rank; axis--;) {
      if (!isReduced[axis])
        kept.add(shape, axis);
      if (!isReduced[axis] || keepDims)
        dims.insert(dims.begin(), isReduced[axis] ? 1 : shape[axis]);
    }
    auto pieceAt = [&, texts = Strings(*strings)](int64_t i, int64_t j) {
      return texts[kept.getOffset(i) + reduced.getOffset(j)];
    };
    results[0].tensor =
        join(dims, reduced.size(), {separator, size_t(separatorSize)}, pieceAt)
            .release();
    return DFOPS_OK;
  });
}

static void split(std::string_view text, std::string_view separator,
                  int64_t maxSplits, Pieces &pieces) {
  bool isAtWhitespace = separator.empty() && maxSplits != 0;
  for (int64_t splits = 0;; ++splits) {
    if (isAtWhitespace)
      text = stripFront(text);
    if (splits == maxSplits)
      break;
    if (isAtWhitespace && text.empty())
      return;
    size_t end = isAtWhitespace
                     ? std::min(text.find_first_of(kWhitespace), text.size())
                     : text.find(separator);
    if (end == std::string_view::npos)
      break;
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  pieces.push_back(text);
}

static void tokenize(std::string_view text, std::string_view delimiters,
                     int64_t skipEmpty, Pieces &pieces) {
  if (text.empty() || delimiters.empty()) {
    for (const char &byte : text)
      pieces.emplace_back(&byte, 1);
    return;
  }
  for (size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find_first_of(delimiters, start), text.size());
    if (end > start || !skipEmpty)
      pieces.push_back(text.substr(start, end - start));
  }
}

static DfOpsStatus cutAll(const DfOpsTensor &strings,
                          const DfOpsTensor &separator, decltype(split) cut,
                          int64_t option, DfOpsValue *results) {
  Strings texts(strings);
  Pieces pieces;
  std::vector<int64_t> places;
  int64_t dense[] = {texts.size(), 0};
  for (int64_t row = 0; row < texts.size(); ++row) {
    int64_t before = std::ssize(pieces);
    cut(texts[row], Strings(separator)[0], option, pieces);
    int64_t count = std::ssize(pieces) - before;
    for (int64_t column = 0; column < count; ++column)
      places.insert(places.end(), {row, column});
    dense[1] = std::max(dense[1], count);
  }
  const int64_t dims[] = {std::ssize(pieces), 2};
  TensorRef made[] = {
      makeNumbers<int64_t>(dims, [&](int64_t i) { return places[i]; }),
      makeStrings(Shape(dims).first(1), [&](int64_t i) { return pieces[i]; }),
      makeNumbers<int64_t>(Shape(dims).last(1),
                           [&](int64_t i) { return dense[i]; })};
  for (TensorRef &tensor : made)
    results++->tensor = tensor.release();
  return DFOPS_OK;
}

DfOpsStatus dfopsStringSplit(DfOpsTask *task, const DfOpsSite *site,
                             DfOpsTensor *strings, DfOpsTensor *separator,
                             int64_t maxSplits, DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    return cutAll(*strings, *separator, split, maxSplits, results);
  });
}

DfOpsStatus dfopsStringTokenize(DfOpsTask *task, const DfOpsSite *site,
                                DfOpsTensor *strings, DfOpsTensor *delimiters,
                                int64_t skipEmpty, DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    return cutAll(*strings, *delimiters, tokenize, skipEmpty, results);
  });
}
