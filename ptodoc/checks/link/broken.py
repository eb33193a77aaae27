"""link/broken."""

from collections.abc import Iterator
from functools import cache

from ptodoc.analysis.anchors import anchors_of, is_built_in
from ptodoc.analysis.link_targets import links_on, missing_folder, place_of
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Finding


def check(facts: Facts, path: str) -> Iterator[Finding]:
    @cache
    def anchors(page: str) -> dict[str, str] | None:
        """By lower-case name, too."""
        found = anchors_of(facts, page)
        names = sorted(found.names)
        return (
            {name.lower(): name for name in names} | {name: name for name in names}
            if found.complete
            else None
        )

    for link in links_on(facts, path):
        if link.kind == "missing":
            message = f"this {link.span.kind} leads to {link.target}, which does not exist"
            yield Finding(
                "link/broken",
                place_of(path, link),
                message,
                help=_other_case(facts, link.target),
                subjects=(link.target,),
                cause=missing_folder(facts, link.target),
            )
        elif link.to_page and link.anchor and not is_built_in(link.anchor):
            known = anchors(link.target)
            if known is not None and known.get(link.anchor) != link.anchor:
                owner = "this page" if link.target == path else link.target
                close = known.get(link.anchor.lower())
                remedy = f"letter case counts: it is `#{close}`" if close else ""
                yield Finding(
                    "link/broken",
                    place_of(path, link),
                    f"{owner} has no anchor `#{link.anchor}`",
                    help=remedy,
                    subjects=(f"{link.target}#{link.anchor}",),
                )


def _other_case(facts: Facts, target: str) -> str:
    actual = by_lower_case(facts).get(target.lower())
    return f"letter case counts: the file is {actual}" if actual else ""


@fact
def by_lower_case(facts: Facts) -> dict[str, str]:
    return {path.lower(): path for path in facts.files(["*"])}
