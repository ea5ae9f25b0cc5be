//===- Searches.cpp - Exploring all schedules, for the host ---------------===//

#include "../Debug/Searcher.h"
#include "Session.h"

using namespace dfops::runtime;

DfOpsError *dfopsSearchCreate(DfOpsSearch **search) {
  return hostCall([&] {
    DfOpsSearch *&result = require(search, "the place for the search");
    result = new DfOpsSearch;
    return nullptr;
  });
}

void dfopsSearchDestroy(DfOpsSearch *search) { delete search; }

DfOpsError *dfopsSessionSearch(DfOpsSession *session, DfOpsSearch *search) {
  return sessionCall(session, [&] {
    require(session, "the session")
        .setPacer(std::make_unique<Searcher>(session->scheduler,
                                             require(search, "the search")));
    return nullptr;
  });
}

DfOpsError *dfopsSessionReplay(DfOpsSession *session, const char *order) {
  return sessionCall(session, [&] {
    auto fixed = std::make_unique<DfOpsSearch>();
    fixed->setOrder(&require(order, "the order"));
    require(session, "the session")
        .setPacer(
            std::make_unique<Searcher>(session->scheduler, std::move(fixed)));
    return nullptr;
  });
}

DfOpsError *dfopsSearchGetOrder(const DfOpsSearch *search, int shrinks,
                                DfOpsTextSink sink, void *context) {
  return hostCall([&] {
    if (!sink)
      raise(DFOPS_INVALID_ARGUMENT, "the sink is null");
    sink(context,
         toDfOpsString(require(search, "the search").getOrder(shrinks)));
    return nullptr;
  });
}

DfOpsSearchState dfopsSearchAdvance(DfOpsSearch *search) {
  return search ? search->advance()
                : DfOpsSearchState{0, 1, 0, 0, "the search is null"};
}
