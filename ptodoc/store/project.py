"""A project on disk, and the way to its facts."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cache

import msgspec

from ptodoc.config.load import load_settings
from ptodoc.model.failure import Failure, OutOfReach
from ptodoc.model.settings import Settings
from ptodoc.store import cache as cache_file
from ptodoc.store.cache import Snapshot, Values
from ptodoc.store.graph import Graph
from ptodoc.store.store import Progress, Store
from ptodoc.workspace.tree import Tree, digest


class Project(msgspec.Struct, frozen=True):
    root: str  # absolute, with links resolved
    settings: Settings
    use_cache: bool = True
    jobs: int = 0  # 0: one per core
    progress: Progress | None = None

    @contextmanager
    def facts(self, drafts: Mapping[str, bytes] | None = None) -> Iterator["WorkTree"]:
        """The project as it is now. After changing a file, enter again."""
        snapshot, values = self.load(), Values(self.cache_path("values"))
        with ExitStack() as stack:
            scratch = stack.enter_context(cache_file.scratch_folder(self.use_cache))

            @cache
            def sibling(name: str) -> Store:
                root = self.settings.sources[name]
                other = msgspec.structs.replace(self, root=root, settings=load_settings(root))
                return stack.enter_context(other.facts())

            store = WorkTree(self, Tree(self.root, snapshot.seen, drafts), snapshot, values, sibling, scratch)
            yield store
        if self.use_cache and (fresh := store.snapshot()):
            values.compact(fresh.graph)
            cache_file.save(self.cache_path(), fresh, values)

    def cache_path(self, part: str = "") -> str:
        name = digest(os.fsencode(self.root) + msgspec.msgpack.encode(self.settings))
        return os.path.join(cache_file.cache_folder(), f"{name}.{part or 'index'}.cache")

    def load(self, commit: str = "") -> Snapshot:
        return cache_file.load(self.cache_path(commit)) if self.use_cache else Snapshot()


class WorkTree(Store):
    """The facts of the files on disk, and the way to those of a revision."""

    def __init__(
        self,
        project: Project,
        tree: Tree,
        snapshot: Snapshot,
        values: Values,
        sibling: Callable[[str], Store],
        scratch: str,
    ) -> None:
        super().__init__(tree, project.settings, snapshot, values, project.jobs or _cores(), sibling, scratch)
        self.progress = project.progress or self.progress
        self._project = project

    @contextmanager
    def at(self, commit: str, need: Callable[[Store], object]) -> Iterator[Store]:
        """The project at a commit, once `need` has succeeded on it.

        It is read under today's settings, so that changing them does not make old faults new. Where they do
        not fit it, as when a header has moved, it is read under its own.
        """
        from ptodoc.workspace.revision import Revision, RevisionTree, temporary_folder

        with temporary_folder() as scratch:
            revision = Revision(self.root, commit, scratch)
            for own in (False, True):
                with ExitStack() as stack:
                    try:
                        tree = RevisionTree(revision, self.tree)
                        settings = self._settings_in(tree) if own else self.settings
                        need(store := stack.enter_context(self._revision(commit, tree, scratch, settings)))
                    except OutOfReach:
                        raise
                    except Failure as failure:
                        if not own:
                            continue
                        problem = failure.problem.replace(revision.folder + os.sep, "")
                        raise Failure(f"at {commit[:10]}: {problem}", "Name a later revision.") from failure
                    yield store
                    return

    def _settings_in(self, tree: Tree) -> Settings:
        tree.unpack()
        return msgspec.structs.replace(load_settings(tree.root), sources=self.settings.sources)

    @contextmanager
    def _revision(self, commit: str, tree: Tree, scratch: str, settings: Settings) -> Iterator[Store]:
        """Facts go by relative path and content, so the work tree's serve. Only the others are stored."""
        project = msgspec.structs.replace(self._project, settings=settings)
        graph = Graph([*self.graph.traces], {**self.graph.nodes}) if settings == self.settings else Graph()
        stored = project.load(commit).graph
        snapshot = Snapshot(graph=graph.absorb(stored, stored.nodes))
        store = Store(tree, settings, snapshot, self._stored, self.jobs, self._sibling, scratch)
        store.progress = self.progress
        yield store
        if project.use_cache and store.derived and not store.tree.disturbed:
            own = Graph().absorb(graph, {**stored.nodes, **store.derived})
            cache_file.save(project.cache_path(commit), Snapshot(graph=own), self._stored)


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, 8)  # beyond that, workers cost more memory than they save time
