//===- Examples.cpp - Reading `tf.train.Example`s -------------------------===//

#include "../../Tasks/Task.h"
#include "Text.h"

#include "DfOps/Runtime/Families/Strings.h"

#include <protozero/pbf_reader.hpp>

using namespace dfops::runtime;
using protozero::pbf_reader;
using protozero::pbf_wire_type;

/// The fields of `Feature`. All other messages use 1, and a map's value 2.
enum Kind : uint8_t { kBytes = 1, kFloats = 2, kIntegers = 3 };

static std::string_view getView(pbf_reader &reader) {
  protozero::data_view view = reader.get_view();
  return {view.data(), view.size()};
}

/// Visits the fields that have a length, and skips the others.
template <typename Visit>
static void forEachMessage(std::string_view message, Visit visit) {
  for (pbf_reader reader(message.data(), message.size()); reader.next();) {
    if (uint32_t tag = reader.tag();
        reader.has_wire_type(pbf_wire_type::length_delimited))
      visit(tag, getView(reader));
    else
      reader.skip();
  }
}

namespace {

/// The values of one feature, from all examples.
struct Column {
  /// Returns how many the feature has, or -1 if it is of no kind.
  int64_t add(std::string_view feature, std::string_view key, int64_t example) {
    int64_t before = size();
    bool hasKind = false;
    forEachMessage(feature, [&](uint32_t tag, std::string_view list) {
      if (tag != kind)
        raise(DFOPS_INVALID_ARGUMENT, "the feature ", quotedStart(key),
              " of example ", example, " is not a list of ",
              kind == kBytes    ? "bytes"
              : kind == kFloats ? "floats"
                                : "integers");
      hasKind = true;
      for (pbf_reader reader(list.data(), list.size()); reader.next(1);)
        addItems(reader);
    });
    return hasKind ? size() - before : -1;
  }

  void addItems(pbf_reader &reader) {
    bool hasLength = reader.has_wire_type(pbf_wire_type::length_delimited);
    if (kind == kBytes && hasLength)
      strings.push_back(getView(reader));
    else if (kind == kFloats && hasLength)
      for (float item : reader.get_packed_float())
        floats.push_back(item);
    else if (kind == kIntegers && hasLength)
      for (int64_t item : reader.get_packed_int64())
        integers.push_back(item);
    else if (kind == kFloats && reader.has_wire_type(pbf_wire_type::fixed32))
      floats.push_back(reader.get_float());
    else if (kind == kIntegers && reader.has_wire_type(pbf_wire_type::varint))
      integers.push_back(reader.get_int64());
    else
      throw protozero::unknown_pbf_wire_type_exception();
  }

  int64_t size() const {
    return int64_t(strings.size() + floats.size() + integers.size());
  }

  TensorRef finish() const {
    int64_t count = size();
    return kind == kFloats     ? makeVector<float>(floats)
           : kind == kIntegers ? makeVector<int64_t>(integers)
                               : makeStrings({&count, 1}, [&](int64_t i) {
                                   return strings[i];
                                 });
  }

  Kind kind;
  std::vector<std::string_view> strings = {};
  std::vector<float> floats = {};
  std::vector<int64_t> integers = {};
};

using Features = std::unordered_map<std::string_view, std::string_view>;

/// Fills in those that the map has keys for. The last of a name counts.
void findFeatures(std::string_view example, Features &wanted) {
  for (auto &[key, feature] : wanted)
    feature = {};
  auto readEntry = [&](uint32_t tag, std::string_view entry) {
    if (tag != 1)
      return;
    std::string_view key, feature;
    forEachMessage(entry, [&](uint32_t field, std::string_view bytes) {
      if (field <= 2)
        (field == 1 ? key : feature) = bytes;
    });
    if (auto found = wanted.find(key); found != wanted.end())
      found->second = feature;
  };
  forEachMessage(example, [&](uint32_t tag, std::string_view features) {
    if (tag == 1)
      forEachMessage(features, readEntry);
  });
}

} // namespace

DfOpsStatus dfopsParseExamples(DfOpsTask *task, const DfOpsSite *site,
                               DfOpsTensor *examples, DfOpsTensor *keys,
                               int64_t count, const DfOpsValue *values,
                               DfOpsValue *results) {
  return guarded(task, site, [&](Call call) {
    Strings texts(*examples), names(*keys);
    if (names.size() != count)
      return call.fail(DFOPS_INVALID_ARGUMENT, "there are ", names.size(),
                       " keys for ", count, " features");
    std::vector<Column> columns;
    Features features;
    for (int64_t k = 0; k < count; ++k) {
      int64_t dtype = values[k].bits;
      columns.push_back({dtype == DFOPS_F32   ? kFloats
                         : dtype == DFOPS_I64 ? kIntegers
                                              : kBytes});
      features[names[k]];
    }
    const int64_t dims[] = {count, texts.size()};
    TensorRef counts = allocateTensor(sizeof(int64_t), dims);
    for (int64_t i = 0; i < texts.size(); ++i) {
      try {
        findFeatures(texts[i], features);
        for (int64_t k = 0; k < count; ++k)
          elementsOf<int64_t>(*counts)[k * texts.size() + i] =
              columns[k].add(features[names[k]], names[k], i);
      } catch (const protozero::exception &) {
        return call.fail(DFOPS_INVALID_ARGUMENT, "example ", i,
                         " is not a serialized tf.train.Example");
      }
    }
    std::vector<TensorRef> made;
    made.push_back(freeze(std::move(counts)));
    for (const Column &column : columns)
      made.push_back(column.finish());
    for (TensorRef &tensor : made)
      results++->tensor = tensor.release();
    return DFOPS_OK;
  });
}
