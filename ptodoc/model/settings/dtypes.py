"""`[dtypes]`: element types, how ops are probed for them, and how pages list them."""

from ptodoc.model.settings.section import Regex, Section


class DtypeCues(Section, frozen=True):
    lists: tuple[Regex, ...] = ()  # what leads up to a list of an op's types
    denials: tuple[Regex, ...] = ()  # what leads up to, or follows, a list of unsupported types
    open: tuple[Regex, ...] = ()  # the list does not claim to be complete
    aside: tuple[Regex, ...] = ()  # it is about one operand or one mode, not the op
    yes: tuple[Regex, ...] = ()  # whole cells
    no: tuple[Regex, ...] = ()
    any_layout: tuple[Regex, ...] = ()  # column-major tiles are allowed


class DtypeSettings(Section, frozen=True):
    aliases: dict[str, tuple[Regex, ...]] = {}  # an element type as C++ spells it: its other names
    absent: dict[str, tuple[str, ...]] = {}  # target: the types that only its stand-ins have
    layouts: tuple[str, ...] = ()  # C++ for `$layout`: row-major, then column-major
    # Each maps "<kind> <name>" of operands to their C++ types, in which `$dtype` and `$layout` vary.
    recipes: tuple[dict[Regex, str], ...] = ()
    cues: DtypeCues = DtypeCues()
