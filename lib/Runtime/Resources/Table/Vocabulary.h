//===- Vocabulary.h - The entries of a static table -----------------------===//

#ifndef DFOPS_LIB_RUNTIME_RESOURCES_TABLE_VOCABULARY_H
#define DFOPS_LIB_RUNTIME_RESOURCES_TABLE_VOCABULARY_H

#include "Entries.h"
#include "TextFile.h"

namespace dfops::runtime {

/// The attributes of `dfops.table_load`.
struct VocabularyFormat {
  int64_t keyColumn, valueColumn;
  char delimiter;
  int64_t numLines, offset;
};

/// Returns false if the key has another value already.
bool addOnce(Entries &entries, std::string_view key, std::string_view value);

void readVocabulary(TextFile &file, const VocabularyFormat &format,
                    Entries &entries);

} // namespace dfops::runtime

#endif // DFOPS_LIB_RUNTIME_RESOURCES_TABLE_VOCABULARY_H
