"""The marks by which CI services recognise a finding from one run to the next."""

import hashlib
from collections import Counter
from collections.abc import Iterable

from ptodoc.lint.identity import Fault, as_worded
from ptodoc.model.finding import Finding


def fingerprints(findings: Iterable[Finding]) -> list[str]:
    """One for each finding, all different. Services store them, so what goes into one never changes."""
    seen: Counter[Fault] = Counter()
    prints = []
    for fault in map(as_worded, findings):
        seen[fault] += 1
        parts = (fault.path, fault.rule, fault.subject, fault.line_checksum, seen[fault])
        data = "\0".join(map(str, parts)).encode(errors="replace")
        prints.append(hashlib.blake2b(data, digest_size=12).hexdigest())
    return prints
