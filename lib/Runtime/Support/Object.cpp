//===- Object.cpp - Reference counting ------------------------------------===//

#include "Object.h"

using namespace dfops::runtime;

void dfopsRetain(DfOpsObject *object) { retain(object); }
void dfopsRelease(DfOpsObject *object) { release(object); }
