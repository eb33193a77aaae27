"""The two sides of `ptodoc diff`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext

from ptodoc.store.project import Project
from ptodoc.store.store import Store
from ptodoc.workspace import git


@contextmanager
def both_sides(
    project: Project, old: str, new: str | None, need: Callable[[Store], object]
) -> Iterator[tuple[Store, Store]]:
    """The stores before and after, once `need` has succeeded on each.

    Without `new`, the work tree is later.
    """
    first, second = git.commit(project.root, old), new is not None and git.commit(project.root, new)
    with project.facts() as now, now.at(second, need) if second else nullcontext(now) as after:
        need(after)  # first, so that the earlier side finds the later one's facts
        with now.at(first, need) as before:
            yield before, after
