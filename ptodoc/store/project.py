"""A project on disk, and the way to its facts."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from ptodoc.config.load import is_configured, load_settings
from ptodoc.model.failure import Failure, OutOfReach
from ptodoc.model.settings import Settings
from ptodoc.store import cache
from ptodoc.store.cache import CacheFiles
from ptodoc.store.graph import Graph
from ptodoc.store.scheduler import Progress, Scheduler
from ptodoc.store.store import Store
from ptodoc.store.summary import Summary
from ptodoc.workspace.tree import Seen, Tree

if TYPE_CHECKING:
    from ptodoc.workspace.git import TreeEntry
    from ptodoc.workspace.revision import Revision, RevisionTree


class Project(msgspec.Struct, frozen=True):
    root: str  # absolute, with links resolved
    settings: Settings
    use_cache: bool = True
    jobs: int = 0  # 0: one per core
    progress: Progress | None = None

    @contextmanager
    def facts(self, unsaved: Mapping[str, bytes] | None = None) -> Iterator["ProjectStore"]:
        """The project as it is now. After changing a file, `refresh` it."""
        folder = cache.usable_folder(self.root) if self.use_cache else ""
        with cache.scratch_folder(folder) as scratch:
            store = ProjectStore.open(self, folder, scratch, unsaved)
            yield store
            store.save()

    def __reduce__(self) -> tuple[object, ...]:
        """A spawned worker works alone, and shows no progress."""
        return Project, (self.root, self.settings, self.use_cache, 1)


class ProjectStore(Store):
    """The facts of one state of a project's files, and the way to those of its other states."""

    def __init__(self, project: Project, tree: Tree, files: CacheFiles, scratch: str) -> None:
        self.project = project  # its root is the checkout's, also where the tree's is a temporary folder
        self._files = files
        self._siblings: dict[str, ProjectStore] = {}
        scheduler = Scheduler(project.jobs or _cores(), project.progress)
        super().__init__(tree, project.settings, files.values, scheduler, scratch)

    @classmethod
    def open(
        cls, project: Project, folder: str, scratch: str, unsaved: Mapping[str, bytes] | None = None
    ) -> "ProjectStore":
        files = CacheFiles(folder, project.root, project.settings)
        tree = Tree(project.root, Seen(), unsaved)
        store = cls(project, tree, files, scratch)
        with tree.asking_git():
            last, read_graph = files.load()
            tree.recognise(last.seen)
        store.resume(last, read_graph)
        return store

    def sibling(self, name: str) -> "ProjectStore":
        if name not in self._siblings:
            root = self.settings.sources[name]
            other = replace(self.project, root=root, settings=load_settings(root), jobs=self.scheduler.jobs)
            self._siblings[name] = ProjectStore.open(other, self._files.folder, self._scratch)
        return self._siblings[name]

    def opened_siblings(self) -> Mapping[str, "ProjectStore"]:
        return self._siblings

    def save(self) -> None:
        for sibling in self._siblings.values():
            sibling.save()
        if self._files.folder and (snapshot := self.snapshot()):
            self._files.values.compact(snapshot[1])
            self._files.save(*snapshot)

    def refresh(self, unsaved: Mapping[str, bytes] | None = None) -> None:
        """Look at the disk again, with `unsaved` text over it. Every fact that still holds is kept."""
        for sibling in self._siblings.values():
            sibling.refresh()
        self.take(Tree(self.root, self.tree.known(), unsaved))

    def edit(self, path: str, text: bytes) -> None:
        """Take one file's unsaved text, without looking at the disk again."""
        if self.tree.disturbed or self.tree.kind(path) != "file":
            self.refresh({**self.tree.unsaved, path: text})
        else:
            self.take(self.tree.with_text(path, text), [path])

    @contextmanager
    def staged(self) -> Iterator["ProjectStore"]:
        """The project as git would commit it."""
        from ptodoc.workspace import git
        from ptodoc.workspace.revision import RevisionTree, temporary_folder

        root = self.project.root
        if git.all_is_staged(root):
            yield self
            return
        with temporary_folder() as scratch:
            tree = RevisionTree(self._with_generated(git.staged_entries(root), scratch), self.tree)
            with self._revision("staged", tree, self._settings_in(tree)) as store:
                yield store

    @contextmanager
    def at(
        self, commit: str, need: Callable[[Store], object], own_settings: bool = False
    ) -> Iterator["ProjectStore"]:
        """The project at a commit, once `need` has succeeded on it.

        It is read under today's settings or, with `own_settings`, under its own. Where these do not fit it,
        as when a header has moved, it is read under the others.
        """
        from ptodoc.workspace import git
        from ptodoc.workspace.revision import RevisionTree, temporary_folder

        root = self.project.root
        with temporary_folder() as scratch:
            revision = self._with_generated(git.entries(root, commit), scratch)
            for own in (own_settings, not own_settings):
                with ExitStack() as stack:
                    try:
                        tree = RevisionTree(revision, self.tree)
                        settings = self._settings_in(tree) if own else self.settings
                        need(store := stack.enter_context(self._revision(commit, tree, settings)))
                    except OutOfReach:
                        raise
                    except Failure as failure:
                        if own == own_settings:
                            continue
                        problem = failure.problem.replace(revision.folder + os.sep, "")
                        raise Failure(f"at {commit[:10]}: {problem}", "Name a later revision.") from failure
                    yield store
                    return

    def _with_generated(self, entries: list["TreeEntry"], scratch: str) -> "Revision":
        """A revision with today's generated headers.

        Without them nothing would compile, and old errors seem new.
        """
        from ptodoc.workspace.generated import ignored_headers
        from ptodoc.workspace.revision import Revision

        revision = Revision(self.project.root, entries, scratch)
        for path in ignored_headers(self):
            revision.borrow(path, self.tree.read(path))
        return revision

    def _settings_in(self, tree: "RevisionTree") -> Settings:
        """A configuration that is not in git yet is still the one that its user means."""
        if not is_configured(tree.root, tree):
            return self.settings
        own = load_settings(tree.root, tree=tree, checkout=self.project.root)
        return replace(own, sources=self.settings.sources)

    @contextmanager
    def _revision(self, name: str, tree: "RevisionTree", settings: Settings) -> Iterator["ProjectStore"]:
        """Facts go by relative path and content, so this store's serve. Only the others are stored."""
        files = CacheFiles(self._files.folder, self.project.root, settings, name)
        graph = Graph()
        if settings == self.settings:
            own = self.open_graph()
            graph, files.values = Graph([*own.traces], {**own.nodes}), self._files.values
        stored = files.load()[1]() or Graph()
        store = ProjectStore(replace(self.project, settings=settings), tree, files, tree.scratch)
        store._siblings = self._siblings
        store.sweep(graph.absorb(stored, stored.nodes))
        yield store
        if files.folder and store.derived and not tree.disturbed:
            files.save(Summary(), Graph().absorb(graph, {**stored.nodes, **store.derived}))

    def __getstate__(self) -> dict[str, Any]:
        """A spawned worker unpacks only the values that it needs."""
        self.open_graph()
        return self.__dict__ | {"_values": {}, "before_deriving": None}


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, 8)  # beyond that, workers cost more memory than they save time
