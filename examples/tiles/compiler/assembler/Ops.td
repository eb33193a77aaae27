include "mlir/IR/OpBase.td"

def PTO_Dialect : Dialect {
  let name = "pto";
}

class PTO_Op<string mnemonic> : Op<PTO_Dialect, mnemonic>;

def TLoadOp : PTO_Op<"tload"> {
  let summary = "Load a tile";
  let arguments = (ins AnyType:$src, AnyType:$dst);
}

def TStoreOp : PTO_Op<"tstore"> {
  let summary = "Store a tile";
  let arguments = (ins AnyType:$src, AnyType:$dst);
}

def TAddOp : PTO_Op<"tadd"> {
  let summary = "dst = src0 + src1";
  let arguments = (ins AnyType:$src0, AnyType:$src1, AnyType:$dst);
}

def TMulOp : PTO_Op<"tmul"> {
  let summary = "dst = src0 * src1";
  let arguments = (ins AnyType:$src0, AnyType:$src1, AnyType:$dst);
}

def TDivOp : PTO_Op<"tdiv"> {
  let summary = "dst = src0 / src1";
  let arguments = (ins AnyType:$src0, AnyType:$src1, AnyType:$dst);
}

def TShlOp : PTO_Op<"tshl"> {
  let summary = "dst = src0 << src1";
  let arguments = (ins AnyType:$src0, AnyType:$src1, AnyType:$dst);
}

def TAddsOp : PTO_Op<"tadds"> {
  let summary = "dst = src + scalar";
  let arguments = (ins AnyType:$src, AnyType:$scalar, AnyType:$dst);
}

def TAxpyOp : PTO_Op<"taxpy"> {
  let summary = "dst += src * scalar";
  let arguments = (ins AnyType:$src, AnyType:$scalar, AnyType:$dst);
}

def TExpOp : PTO_Op<"texp"> {
  let summary = "dst = exp(src)";
  let arguments = (ins AnyType:$src, AnyType:$dst);
}

def TCvtOp : PTO_Op<"tcvt"> {
  let summary = "Convert each element";
  let arguments = (ins AnyType:$src, AnyType:$dst, StrAttr:$mode);
}

def TSumOp : PTO_Op<"tsum"> {
  let summary = "Sum along one axis";
  let arguments = (ins AnyType:$src, AnyType:$dst);
  let assemblyFormat = "`ins` `(` $src `:` type($src) `)` `outs` `(` $dst `:` type($dst) `)` attr-dict";
}

def TPrintOp : PTO_Op<"tprint"> {
  let summary = "Print a tile";
  let arguments = (ins AnyType:$src);
}

// Only the assembler's own passes make this one.
def YieldOp : PTO_Op<"yield">;
