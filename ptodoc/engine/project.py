"""A project on disk, and the way to its facts."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

import msgspec

from ptodoc.engine import cache as cache_file
from ptodoc.engine.config import load_settings
from ptodoc.engine.store import Progress, Store
from ptodoc.engine.tree import Seen, digest
from ptodoc.model.settings import Settings


class Project(msgspec.Struct, frozen=True):
    root: str  # absolute, with links resolved
    settings: Settings
    use_cache: bool = True
    jobs: int = 0  # 0: one per core
    progress: Progress | None = None

    @contextmanager
    def facts(self) -> Iterator[Store]:
        """The project as it is now. After changing a file, enter again."""
        name = digest(os.fsencode(self.root) + msgspec.msgpack.encode(self.settings))
        path = os.path.join(cache_file.cache_folder(), f"{name}.cache")
        snapshot = cache_file.load(path) if self.use_cache else cache_file.Snapshot(Seen(), {})
        with ExitStack() as stack:
            scratch = stack.enter_context(cache_file.scratch_folder(self.use_cache))

            @cache
            def sibling(name: str) -> Store:
                root = self.settings.sources[name]
                other = msgspec.structs.replace(self, root=root, settings=load_settings(root))
                return stack.enter_context(other.facts())

            store = Store(self.root, self.settings, snapshot, self.jobs or _cores(), sibling, scratch)
            store.progress = self.progress or store.progress
            yield store
        if self.use_cache and (fresh := store.snapshot()):
            cache_file.save(path, fresh)


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, 8)  # beyond that, workers cost more memory than they save time
