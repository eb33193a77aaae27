#include "backend.h"

static const SimpleOp kSimpleOps[] = {
    {"tile.add", "pto.tadd", 2},
    {"tile.mul", "pto.tmul", 2},
    {"tile.div", "pto.tdiv", 2},
    {"tile.shl", "pto.tshl", 2},
    {"tile.adds", "pto.tadds", 2},
    {"tile.axpy", "pto.taxpy", 3},
    {"tile.exp", "pto.texp", 1},
};

static void EmitCast(const Call& call, Writer& out) {
  CHECK(call.has("mode")) << "pto.tcvt needs a rounding mode";
  out << "pto.tcvt " << Operands(call) << " {mode = " << call.get("mode") << "}";
}

void RegisterOps(Backend& backend) {
  auto reg = [&](const char* name, Emitter emit) { backend.RegisterOp(name).f_codegen(emit); };
  for (const auto& op : kSimpleOps) {
    reg(op.name, Simple(op.mnemonic, op.arity));
  }
  reg("tile.load", [](const Call& call, Writer& out) { out << "pto.tload " << Operands(call); });
  reg("tile.store", [](const Call& call, Writer& out) { out << "pto.tstore " << Operands(call); });
  reg("tile.sum", [](const Call& call, Writer& out) { out << "pto.tsum " << Operands(call); });
  backend.RegisterOp("tile.cast").f_codegen(EmitCast);
}
