#include "../Resource.h"

using namespace dfops::runtime;

template <>
ResourceKind dfops::runtime::getResourceKind<DFOPS_ACCUMULATOR>() {
  return {"accumulator", nullptr};
}
