#include "conversions.h"

void RegisterConversions() {
  RegisterSimple("tensor.add", "tile.add");
  RegisterSimple("tensor.mul", "tile.mul");
  RegisterSimple("tensor.exp", "tile.exp");
}
