#include "passes.h"

Call ExpandSquare(const Call& call) {
  if (!IsOp(call, "tile.square")) {
    return call;
  }
  return Create("tile.mul", {call.args[0], call.args[0]});
}
