import tiledsl as tl


def test_axpy_keeps_its_arguments_in_order():
    assert tl.tile.axpy("dst", "src", 2.0) == ("tile.axpy", ("dst", "src", 2.0), {})


def test_the_axis_of_a_sum_is_an_attribute():
    assert tl.tile.sum("src", 0) == ("tile.sum", ("src",), {"axis": 0})
