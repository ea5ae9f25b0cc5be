#include "../Resource.h"

using namespace dfops::runtime;

template <>
ResourceKind dfops::runtime::getResourceKind<DFOPS_TABLE>() {
  return {"table", nullptr};
}
