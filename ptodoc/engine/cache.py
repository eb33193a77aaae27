"""The cache file of one project: checksummed data that is replaced whole. Any trouble is only a miss."""

import contextlib
import os
import sys
import zlib
from functools import cache

import msgspec

import ptodoc
from ptodoc.engine.catalogue import rules_folder
from ptodoc.engine.tree import Seen, digest

MAX_CACHE_BYTES = 512 * 2**20


class Node(msgspec.Struct, array_like=True, gc=False):
    """One derived fact, with the requests that it was derived from, as "<request>\\0<digest>"."""

    traces: list[str]
    digest: str
    value: msgspec.Raw


class Snapshot(msgspec.Struct, array_like=True):
    seen: Seen
    nodes: dict[str, Node]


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
    with contextlib.suppress(OSError, msgspec.DecodeError), open(path, "rb") as file:
        seal, body = file.read(len(_seal(b""))), file.read()
        if seal == _seal(body):
            return msgspec.msgpack.decode(body, type=Snapshot)
    return Snapshot(Seen(), {})


def save(path: str, snapshot: Snapshot) -> None:
    body = msgspec.msgpack.encode(snapshot)
    scratch = f"{path}.{os.getpid()}.cache"
    with contextlib.suppress(OSError):
        try:
            with open(scratch, "wb") as file:
                file.writelines((_seal(body), body))
            os.replace(scratch, path)
        finally:
            with contextlib.suppress(FileNotFoundError):
                os.unlink(scratch)
        _evict(os.path.dirname(path))


def _evict(folder: str) -> None:
    """Keep the newest files that fit. Only `*.cache` is ours: the user may have named a shared folder."""
    files = [(entry.stat(), entry.path) for entry in os.scandir(folder) if entry.name.endswith(".cache")]
    total = 0
    for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
        total += status.st_size
        if total > MAX_CACHE_BYTES:
            os.unlink(path)
