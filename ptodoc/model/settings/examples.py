"""`[examples]`: how examples and probes are compiled."""

from typing import Annotated

from msgspec import Meta

from ptodoc.model.settings.section import Regex, Section


class StandIn(Section, frozen=True):
    """C++ that takes the place of something in a vendor's toolchain.

    `declare` is repeated for each `$name` in the library that `names` matches, or given all as `$names`.
    """

    declare: str
    names: Regex = ""


class ExampleSettings(Section, frozen=True):
    targets: tuple[str, ...] = ()  # tried in this order; by default, all of `api.targets`
    stand_in_targets: tuple[str, ...] = ()  # those whose own toolchain is not the system's
    stand_ins: tuple[StandIn, ...] = ()
    vendor_names: tuple[Regex, ...] = ()  # what else their toolchain declares, and examples may use
    sketch_cues: tuple[Regex, ...] = ()  # in a heading or a lead-in: the example leaves names to the reader
    warm_up: dict[str, str] = {}  # target: C++ that is precompiled first, to make every example cheaper
    seconds: Annotated[int, Meta(ge=1, le=3600)] = 10  # of processor time, for one example
