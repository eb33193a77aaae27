"""The cache of one project: a checksummed index that is replaced whole, and the values that it points to.

Values are appended to a second file and read only when asked for, each checked against its digest. Whatever
happens to either file, and whoever else writes them, the worst outcome is a miss.
"""

import contextlib
import mmap
import os
import sys
import zlib
from collections.abc import Iterable
from functools import cache

import msgspec

import ptodoc
from ptodoc.config.catalogue import rules_folder
from ptodoc.store.graph import Graph, Node
from ptodoc.workspace.tree import Seen, digest

MAX_CACHE_BYTES = 512 * 2**20
_INLINE_BYTES = 64  # a smaller value stays in the index
_SLACK_BYTES = 16 * 2**20  # of values that nothing points to, before the file is rewritten


class Snapshot(msgspec.Struct, array_like=True):
    seen: Seen = msgspec.field(default_factory=Seen)
    observed: list[str] = msgspec.field(default_factory=list)  # the requests that are not nodes
    graph: Graph = msgspec.field(default_factory=Graph)
    limit: int = 0  # with more traces than this, what is not in use is dropped


class Values:
    """The file of values. Without a path, there is none."""

    def __init__(self, path: str = "") -> None:
        self._path = path
        self._mapped: mmap.mmap | bytes | None = None

    def of(self, node: Node, graph: Graph) -> bytes | None:
        if node.value:
            return node.value
        if self._mapped is None:
            self._mapped = b""
            with contextlib.suppress(OSError, ValueError), open(self._path, "rb") as file:
                self._mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        value = self._mapped[node.offset : node.offset + node.size]
        return value if digest(value) == graph.answer(node.trace) else None

    def add(self, nodes: Iterable[Node]) -> None:
        """Move the larger values out of the nodes."""
        large = [node for node in nodes if len(node.value) > _INLINE_BYTES]
        data = b"".join(node.value for node in large)
        with open(self._path, "ab") as file:
            file.write(data)
            file.flush()
            offset = file.tell() - len(data)
        for node in large:
            node.offset, node.size, node.value = offset, len(node.value), b""
            offset += node.size

    def compact(self, graph: Graph) -> None:
        """Start the file afresh once it is mostly values that the nodes no longer point to."""
        nodes = graph.nodes.values()
        with contextlib.suppress(OSError):
            if os.path.getsize(self._path) > 2 * sum(node.size for node in nodes) + _SLACK_BYTES:
                for node in nodes:
                    node.value = self.of(node, graph) or b""
                os.unlink(self._path)


def cache_folder() -> str:
    if chosen := os.environ.get("PTODOC_CACHE_DIR"):
        return os.path.abspath(chosen)
    usual = {"darwin": "~/Library/Caches", "win32": os.environ.get("LOCALAPPDATA", "~")}
    base = usual.get(sys.platform) or os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    return os.path.join(os.path.expanduser(base), "ptodoc")


def scratch_folder(use_cache: bool) -> contextlib.AbstractContextManager[str]:
    """The cache folder if it may be written, and else one that lasts for the run."""
    with contextlib.suppress(OSError):
        if use_cache:
            os.makedirs(cache_folder(), mode=0o700, exist_ok=True)
            if os.access(cache_folder(), os.W_OK):
                return contextlib.nullcontext(cache_folder())
    import tempfile

    return tempfile.TemporaryDirectory(prefix="ptodoc-")


@cache
def program_version() -> bytes:
    """Changes with any file of this installation, so that no fact outlives the code that derived it."""
    stamps = [sys.version]
    for top in (ptodoc.__path__[0], rules_folder()):
        for folder, folders, names in os.walk(top):
            folders[:] = sorted(name for name in folders if name != "__pycache__")
            for name in sorted(names):
                status = os.stat(f"{folder}/{name}")
                stamps.append(f"{name}{status.st_mtime_ns}{status.st_size}")
    return digest("".join(stamps).encode()).encode()


def _seal(body: bytes | memoryview) -> bytes:
    return program_version() + b"%08x" % zlib.crc32(body)


def load(path: str) -> Snapshot:
    with contextlib.suppress(OSError, msgspec.DecodeError), open(path, "rb", buffering=0) as file:
        seal, body = file.read(len(_seal(b""))), file.readall()
        if seal == _seal(body):
            return msgspec.msgpack.decode(body, type=Snapshot)
    return Snapshot()


def save(path: str, snapshot: Snapshot, values: Values) -> None:
    scratch = f"{path}.{os.getpid()}.cache"
    with contextlib.suppress(OSError):
        values.add(snapshot.graph.nodes.values())
        body = msgspec.msgpack.encode(snapshot)
        try:
            with open(scratch, "wb") as file:
                file.writelines((_seal(body), body))
            # Renaming over a file makes some file systems wait for the disk, and a gap is only a miss.
            with contextlib.suppress(FileNotFoundError):
                os.unlink(path)
            os.replace(scratch, path)
        finally:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(scratch)
        _evict(os.path.dirname(path))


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
