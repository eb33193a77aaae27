"""`[dtypes]`: element types, how ops are probed for them, and how pages list them."""

from ptodoc.model.settings.section import Regex, Section


class DtypeCues(Section, frozen=True):
    lists: tuple[Regex, ...] = ()  # what leads up to a list of an op's types
    denials: tuple[Regex, ...] = ()  # what leads up to, or follows, a list of unsupported types
    open: tuple[Regex, ...] = ()  # the list does not claim to be complete
    additions: tuple[Regex, ...] = ()  # the types near these words continue a list
    columns: tuple[Regex, ...] = ()  # the head of a column, or of a row, whose cells are lists of types
    sizes: tuple[Regex, ...] = ()  # what leads up to a list of element sizes
    conditions: tuple[Regex, ...] = ()  # the list holds only in some cases, so it may leave types out
    premises: tuple[Regex, ...] = ()  # what leads up to the types of an operand for which the next list holds
    paths: tuple[Regex, ...] = ()  # it is about other operands than the recipes make
    aside: tuple[Regex, ...] = ()  # it is not to be judged
    yes: tuple[Regex, ...] = ()  # whole cells
    no: tuple[Regex, ...] = ()
    any_layout: tuple[Regex, ...] = ()  # column-major tiles are allowed


class DtypeSettings(Section, frozen=True):
    aliases: dict[str, tuple[Regex, ...]] = {}  # an element type as C++ spells it: its other names
    absent: dict[str, tuple[str, ...]] = {}  # target: the types that only its stand-ins have
    layouts: tuple[str, ...] = ()  # C++ for `$layout`: row-major, then column-major
    # Each maps "<kind> <name>" of operands to their C++ types, in which `$dtype` and `$layout` vary.
    recipes: tuple[dict[Regex, str], ...] = ()
    roles: dict[Regex, Regex] = {}  # a page's word for operands: their names
    auxiliary: tuple[Regex, ...] = ()  # the names of operands that a list is about only if it says so
    unusual: tuple[Regex, ...] = ()  # the source's conditions that a list is about only if it says so
    spellings: tuple[dict[str, str], ...] = ()  # each a way in which pages write the types, for fixes
    cues: DtypeCues = DtypeCues()
