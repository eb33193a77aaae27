"""A change as a patch that `git apply` takes, and that is safe to print."""

import base64
import os
import re
import string
import zlib

from ptodoc.report.terminal import printable
from ptodoc.workspace.lines import LineMatcher
from ptodoc.workspace.names import on_disk
from ptodoc.workspace.tree import blob_name
from ptodoc.workspace.write import Change

# GitHub Actions obeys these after the space that opens a line of context.
_WORKFLOW_COMMAND = re.compile(
    r"^\s*::(?:error|warning|notice|debug|echo|(?:end)?group|(?:add|remove|save|set|stop)-\w+)\b.*::",
    re.MULTILINE | re.IGNORECASE,
)
_LENGTHS = string.ascii_uppercase + string.ascii_lowercase  # of a line of a binary patch


def render(change: Change, moved_to: str = "") -> bytes:
    """Lines that could drive a terminal or a CI runner make it a binary patch, which applies the same."""
    path, old, new = change.path, change.old, change.new
    target = moved_to or path
    header = b"diff --git %b %b\n" % (_name("a/", path), _name("b/", target))
    if moved_to:
        header += b"rename from %b\nrename to %b\n" % (_name("", path), _name("", target))
        if old == new:
            return header
    hunks = _hunks(old or b"", new)
    text = hunks.decode(errors="replace").replace("\r\n", "\n")
    if printable(text) != re.sub("[\t\n]", " ", text) or _WORKFLOW_COMMAND.search(text):
        return header + _binary(old, new)
    # `patch` ends a name at a space unless a tab follows.
    end = b"\t\n" if " " in path else b"\n"
    before = b"/dev/null\n" if old is None else _name("a/", path) + end
    return (header if moved_to else b"") + b"--- " + before + b"+++ " + _name("b/", target) + end + hunks


def _hunks(old: bytes, new: bytes) -> bytes:
    before, after = (re.findall(rb"[^\n]*\n|[^\n]+", data) for data in (old, new))
    lines = []
    for group in LineMatcher(before, after).get_grouped_opcodes():
        first, last = group[0], group[-1]
        lines.append(b"@@ -%b +%b @@\n" % (_range(first[1], last[2]), _range(first[3], last[4])))
        for tag, start, end, new_start, new_end in group:
            lines += [(b" " if tag == "equal" else b"-") + line for line in before[start:end]]
            lines += [b"+" + line for line in after[new_start:new_end] if tag != "equal"]
    return b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines
    )


def _range(start: int, end: int) -> bytes:
    return b"%d" % end if end - start == 1 else b"%d,%d" % (start + (end > start), end - start)


def _name(side: str, path: str) -> bytes:
    name = os.fsencode(on_disk(side + path))
    if printable(path) == path:
        return name
    return b'"%b"' % re.sub(rb"[^\w./-]", lambda found: b"\\%03o" % ord(found[0]), name)


def _binary(old: bytes | None, new: bytes) -> bytes:
    lines = [b"new file mode 100644"] if old is None else []
    lines += [b"index %b..%b" % (_blob(old), _blob(new)), b"GIT binary patch"]
    lines.append(b"literal %d" % len(new))
    packed = zlib.compress(new)
    for start in range(0, len(packed), len(_LENGTHS)):
        piece = packed[start : start + len(_LENGTHS)]
        lines.append(_LENGTHS[len(piece) - 1].encode() + base64.b85encode(piece, pad=True))
    return b"\n".join(lines) + b"\n\n"


def _blob(data: bytes | None) -> bytes:
    return b"0" * 40 if data is None else blob_name(data).encode()
