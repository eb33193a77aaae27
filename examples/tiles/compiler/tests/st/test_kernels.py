import tiledsl as tl


def test_exp_of_a_sum(device):
    device.verify(lambda a, b: tl.tensor.exp(tl.tensor.add(a, b)))


def test_square(device):
    device.verify(lambda a, out: tl.store(tl.tile.square(tl.load(a)), out))


def test_cast(device):
    device.verify(lambda a, out: tl.store(tl.tile.cast(tl.load(a), "round"), out))


def test_axpy(device):
    device.verify(lambda a, out: tl.store(tl.tile.axpy(tl.load(out), tl.load(a), 2.0), out))
