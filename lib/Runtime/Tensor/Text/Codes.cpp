//===- Codes.cpp - Strings as bytes and code points -----------------------===//

#include "../../Tasks/Task.h"
#include "Text.h"
#include "Utf8.h"

#include "DfOps/Runtime/Families/Strings.h"

using namespace dfops::runtime;

DfOpsStatus dfopsStringDecode(DfOpsTask *task, const DfOpsSite *site,
                              DfOpsTensor *strings, int64_t utf8,
                              DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    Strings texts(*strings);
    std::vector<int32_t> codes;
    std::vector<int64_t> splits = {0};
    for (int64_t i = 0; i < texts.size(); ++i) {
      std::string_view text = texts[i];
      while (utf8 && !text.empty())
        codes.push_back(takeCharacter(text));
      for (uint8_t byte : text)
        codes.push_back(byte);
      splits.push_back(std::ssize(codes));
    }
    TensorRef made[] = {makeVector<int32_t>(codes),
                        makeVector<int64_t>(splits)};
    for (TensorRef &tensor : made)
      results++->tensor = tensor.release();
    return DFOPS_OK;
  });
}

static char *writeCharacter(uint32_t code, char *out) {
  if (code > 0x10ffff || (code >= 0xd800 && code < 0xe000))
    return out;
  int numMore = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  *out++ = char(numMore ? 0xff80 >> numMore | code >> 6 * numMore : code);
  while (numMore--)
    *out++ = char(0x80 | (code >> 6 * numMore & 0x3f));
  return out;
}

DfOpsStatus dfopsStringEncode(DfOpsTask *task, const DfOpsSite *site,
                              DfOpsTensor *codes, DfOpsValue *results) {
  return guarded(task, site, [&](Call) {
    toHost(*codes);
    std::span given = elementsOf<const uint32_t>(*codes);
    results[0].tensor = writeStrings(shapeOf(*codes), given.size_bytes(),
                                     [&](int64_t i, char *out) {
                                       return writeCharacter(given[i], out);
                                     })
                            .release();
    return DFOPS_OK;
  });
}
