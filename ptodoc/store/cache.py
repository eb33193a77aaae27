"""The cache of one project: a checksummed index that is replaced whole, and the values that it points to.

Values are appended to a second file and read only when asked for, each checked against its digest. Whatever
happens to either file, and whoever else writes them, the worst outcome is a miss.
"""

import contextlib
import hashlib
import mmap
import os
import struct
import sys
import zlib
from collections.abc import Callable, Iterable
from functools import cache

import msgspec
from msgspec.structs import replace

import ptodoc
from ptodoc.config.catalogue import rules_folder
from ptodoc.model.facts import T
from ptodoc.model.settings import Settings
from ptodoc.store.graph import Graph, Node
from ptodoc.store.summary import Summary
from ptodoc.workspace.tree import digest, repository_top

MAX_CACHE_BYTES = 512 * 2**20
_LIBRARIES = frozenset(
    ("jinja2", "libclang", "markdown", "markdown_it_py", "mkdocs", "pathspec", "pymdown_extensions", "pyyaml")
)
_HEAD = struct.Struct("<40sQI")
_INLINE_BYTES = 64  # a smaller value stays in the index
_SLACK_BYTES = 16 * 2**20  # of values that nothing points to, before the file is rewritten


class Values:
    """The file of values. Without a path, there is none."""

    def __init__(self, path: str = "") -> None:
        self._path = path
        self._mapped: memoryview | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return Values, (self._path,)

    def of(self, node: Node, expected: str) -> bytes | None:
        if node.value:
            return node.value
        if self._mapped is None:
            self._mapped = _mapped(self._path)
        value = bytes(self._mapped[node.offset : node.offset + node.size])
        return value if digest(value) == expected else None

    def add(self, nodes: Iterable[Node]) -> None:
        """Move the larger values out of the nodes."""
        large = [node for node in nodes if len(node.value) > _INLINE_BYTES]
        data = b"".join(node.value for node in large)
        with open(self._path, "ab") as file:
            file.write(data)
            file.flush()
            offset = file.tell() - len(data)
        self._mapped = None
        for node in large:
            node.offset, node.size, node.value = offset, len(node.value), b""
            offset += node.size

    def compact(self, graph: Graph) -> None:
        """Start the file afresh once it is mostly values that the nodes no longer point to."""
        nodes = graph.nodes.values()
        with contextlib.suppress(OSError):
            if os.path.getsize(self._path) > 2 * sum(node.size for node in nodes) + _SLACK_BYTES:
                for node in nodes:
                    node.value = self.of(node, graph.answer(node.trace)) or b""
                os.unlink(self._path)


def cache_folder() -> str:
    if chosen := os.environ.get("PTODOC_CACHE_DIR"):
        return os.path.abspath(chosen)
    usual = {"darwin": "~/Library/Caches", "win32": os.environ.get("LOCALAPPDATA", "~")}
    base = usual.get(sys.platform) or os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    return os.path.join(os.path.expanduser(base), "ptodoc")


def usable_folder(root: str) -> str:
    """The cache folder, or "" if it cannot be written or may hold what the project's contributors chose."""
    folder = cache_folder()
    try:
        if _is_planted(folder, root):
            return ""
        os.makedirs(folder, mode=0o700, exist_ok=True)
        for entry in os.scandir(folder):
            if entry.is_symlink() and ".cache" in entry.name:  # writing would go through it
                os.unlink(entry.path)
    except OSError:
        return ""
    return folder if os.access(folder, os.W_OK) else ""


def _is_planted(folder: str, root: str) -> bool:
    """Some CI services keep a cache only inside the checkout, where a commit can put files and links."""
    top = os.path.join(repository_top(root) or root, "")
    if not folder.startswith(top):
        return False
    from ptodoc.workspace import git

    return os.path.realpath(folder) != folder or (os.path.isdir(folder) and git.tracks_any(folder))


def scratch_folder(folder: str) -> contextlib.AbstractContextManager[str]:
    """The cache folder or, without one, a folder that lasts for the run."""
    if folder:
        return contextlib.nullcontext(folder)
    import tempfile

    return tempfile.TemporaryDirectory(prefix="ptodoc-")


@cache
def program_version() -> bytes:
    """Changes with whatever code derives facts, and is the same for every installation of that code."""
    version = hashlib.sha1(
        repr((sys.version_info[:2], sys.platform, _libraries())).encode(), usedforsecurity=False
    )
    package = ptodoc.__path__[0]
    for top in (package, rules_folder()):
        for folder, folders, names in os.walk(top):
            # In a wheel, the rules are inside the package.
            skipped = ("__pycache__", "rules") if folder == package else ("__pycache__",)
            folders[:] = sorted(name for name in folders if name not in skipped)
            for name in sorted(names):
                with open(f"{folder}/{name}", "rb", buffering=0) as file:
                    version.update(name.encode() + file.read())
    return version.hexdigest().encode()


def _libraries() -> list[str]:
    """The libraries with their versions, by their folders' names: `importlib.metadata` is slow to import."""
    installed = (name.lower() for folder in sys.path if os.path.isdir(folder) for name in os.listdir(folder))
    return sorted({n for n in installed if n.endswith(".dist-info") and n.partition("-")[0] in _LIBRARIES})


def _sealed(value: object) -> tuple[bytes, bytes]:
    """A head with the program's version, the length and a checksum, and the packed value."""
    body = msgspec.msgpack.encode(value)
    return _HEAD.pack(program_version(), len(body), zlib.crc32(body)), body


def _unsealed(data: memoryview, kind: type[T]) -> tuple[T | None, memoryview]:
    """The first value, or None if it is damaged or another version's, and what follows it."""
    with contextlib.suppress(struct.error, msgspec.DecodeError):
        version, length, checksum = _HEAD.unpack_from(data)
        body, rest = data[_HEAD.size :][:length], data[_HEAD.size + length :]
        if version == program_version() and zlib.crc32(body) == checksum:
            return msgspec.msgpack.decode(body, type=kind), rest
    return None, data[:0]


def _mapped(path: str) -> memoryview:
    """A file's bytes, of which only the parts that are looked at are read."""
    with contextlib.suppress(OSError, ValueError), open(path, "rb") as file:
        return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    return memoryview(b"")


class CacheFiles:
    """Those of one checkout under one configuration, or of a `revision` of it. Without a folder, none."""

    def __init__(self, folder: str, root: str, settings: Settings, revision: str = "") -> None:
        self.folder = folder
        # Where a sibling lies is an input of the few facts that ask, so the others survive its move.
        placeless = replace(settings, sources=dict.fromkeys(settings.sources, ""))
        self._settings = digest(msgspec.msgpack.encode(placeless))
        stem = os.path.join(folder, f"{self._settings}-{digest(os.fsencode(root))}")
        self._revision = revision
        self.index_path = f"{stem}.{revision or 'index'}.cache"
        self.values_path = f"{stem}.values.cache"
        self.values = Values(self.values_path if folder else "")

    def load(self) -> tuple[Summary, Callable[[], Graph | None]]:
        """The summary, and a way to read the graph that was saved with it."""
        if self.folder and not self._revision and not os.path.exists(self.index_path):
            self._start_from_another_checkout()
        summary, rest = _unsealed(_mapped(self.index_path if self.folder else ""), Summary)
        return summary or Summary(), lambda: _unsealed(rest, Graph)[0]

    def _start_from_another_checkout(self) -> None:
        """Facts go by relative path and content, so those of a checkout in another folder serve."""
        import glob
        import shutil

        pattern = os.path.join(glob.escape(self.folder), f"{self._settings}-*.index.cache")
        with contextlib.suppress(OSError, ValueError):
            newest = max(glob.glob(pattern), key=os.path.getmtime)
            shutil.copyfile(newest.removesuffix("index.cache") + "values.cache", self.values_path)
            shutil.copyfile(newest, self.index_path)
            _evict(self.folder)

    def save(self, summary: Summary, graph: Graph) -> None:
        path = self.index_path
        scratch = f"{path}.{os.getpid()}.cache"
        with contextlib.suppress(OSError):
            self.values.add(graph.nodes.values())
            try:
                with open(scratch, "wb") as file:
                    file.writelines((*_sealed(summary), *_sealed(graph)))
                # Renaming over a file makes some file systems wait for the disk, and a gap is only a miss.
                with contextlib.suppress(FileNotFoundError):
                    os.unlink(path)
                os.replace(scratch, path)
            finally:
                with contextlib.suppress(FileNotFoundError):
                    os.unlink(scratch)
            _evict(self.folder)


def _evict(folder: str) -> None:
    """Keep the newest files that fit. Only `*.cache` is ours: the user may have named a shared folder."""
    files = [(entry.name, entry.stat()) for entry in os.scandir(folder) if entry.name.endswith(".cache")]
    # Files whose names start alike, as a precompiled header and its seal, are as new as the newest of them.
    files.sort(key=lambda file: file[1].st_mtime)
    used = {name.partition(".")[0]: status.st_mtime for name, status in files}
    total = 0
    for name, status in sorted(files, key=lambda file: -used[file[0].partition(".")[0]]):
        total += status.st_size
        if total > MAX_CACHE_BYTES:
            os.unlink(os.path.join(folder, name))
