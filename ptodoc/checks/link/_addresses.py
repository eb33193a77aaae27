"""link/broken and link/dead-in-site: a link is followed in the repository, and in each build of its page."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, cached_property

from msgspec.structs import replace

from ptodoc.analysis.links.anchors import (
    Fragments,
    anchor_in_twin,
    github_anchors,
    has_own_slugs,
    site_anchors,
)
from ptodoc.analysis.links.built_files import api_generator, other_generator, why_built
from ptodoc.analysis.links.link_repairs import AnchorGuesses, meant_file, redirect
from ptodoc.analysis.links.link_targets import Link, links_on, missing_folder, place_of, relative_path
from ptodoc.analysis.links.site_files import Build, Route, builds_of, displacing_index, follow, uri_of
from ptodoc.analysis.twins.pairs import twin_of
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Edit, Finding, Unchecked
from ptodoc.model.page import MARKDOWN_SUFFIXES, Heading
from ptodoc.model.site import Site
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.mkdocs.includes import includers
from ptodoc.readers.mkdocs.site import read_site
from ptodoc.workspace.files import git_ignores

BROKEN, DEAD = "link/broken", "link/dead-in-site"
_DOXYGEN = re.compile(r"\{#[\w-]+\}$|[@\\](?:page|subpage|mainpage|ref|section|tableofcontents)\b")
_SEVERAL = 4


def addresses(facts: Facts, path: str) -> Iterator[Finding | Unchecked]:
    if not (links := links_on(facts, path)):
        return
    judged = list(zip(links, map(_Judge(facts, path).judge, links), strict=True))
    has_other_anchors = not facts.settings.claims.assume_own and _is_for_other_renderer(judged)
    for link, outcome in judged:
        if has_other_anchors and _lacks_anchor(link, outcome):
            yield Unchecked(place_of(path, link), BROKEN, "so many anchors fail that a script may make them")
        elif outcome:
            yield outcome


def _lacks_anchor(link: Link, outcome: Finding | Unchecked | None) -> bool:
    return isinstance(outcome, Finding) and outcome.rule == BROKEN and link.kind == "file"


def _is_for_other_renderer(judged: list[tuple[Link, Finding | Unchecked | None]]) -> bool:
    """Anchors go stale one by one. If a third of them fail, they were never meant for GitHub."""
    failing = {link.anchor for link, outcome in judged if _lacks_anchor(link, outcome)}
    return len(failing) >= max(_SEVERAL, len({link.anchor for link, _ in judged if link.anchor}) / 3)


class _Judge:
    def __init__(self, facts: Facts, page: str) -> None:
        self.facts, self.page = facts, page
        self.site = read_site(facts)
        self.builds = builds_of(facts, self.site, page) if self.site else []
        self.fragments = Fragments(facts)
        self.guesses = cache(self._guesses)  # a page may have thousands of links into one other

    @cached_property
    def contributors(self) -> range:
        """The lines of the table that all-contributors generates."""
        comments = read_page(self.facts, self.page).comments()
        marks = [place.line for _, place, text in comments if text.startswith("ALL-CONTRIBUTORS-LIST:")]
        return range(marks[0], marks[-1]) if marks else range(0)

    @cached_property
    def is_for_doxygen(self) -> bool:
        texts = (passage.text for _, passage in read_page(self.facts, self.page).prose)
        return bool(api_generator(self.facts)) and any(map(_DOXYGEN.search, texts))

    def judge(self, link: Link) -> Finding | Unchecked | None:
        outcome = self._as_written(link)
        hosts = includers(self.facts, whole=False).get(self.page, ()) if isinstance(outcome, Finding) else ()
        for host in hosts:
            from_there = posixpath.normpath(posixpath.join(posixpath.dirname(host), link.address))
            if not link.address or self.facts.kind(from_there) == "file":
                reason = f"{host} includes a part of this page, and the link may be meant for there"
                return Unchecked(place_of(self.page, link), BROKEN, reason)
        return outcome

    def _as_written(self, link: Link) -> Finding | Unchecked | None:
        if link.kind == "missing":
            return self.no_file(link)
        if link.kind == "unknown":
            return Unchecked(place_of(self.page, link), BROKEN, link.doubt)
        if git_ignores(self.facts, link.target):
            return self.only_here(link)
        routes = {build: self.route(link, build) for build in self.builds}
        anchor = self.no_anchor(link, routes) if link.anchor and link.to_page else None
        if isinstance(anchor, Finding) and anchor.rule == BROKEN:
            return anchor
        faults = (self.no_route(self.site, link, *each) for each in routes.items() if self.site)
        return next(filter(None, faults), anchor)

    def route(self, link: Link, build: Build) -> Route:
        assert self.site
        # A script that copies a page sees to its HTML, or else nobody could have a picture in both places.
        is_html = link.is_html and self.site.holds(build.page)
        return follow(self.facts, self.site, build, link.address, is_html)

    def no_file(self, link: Link) -> Finding:
        meant = meant_file(self.facts, self.page, link.target)
        is_case = meant.lower() == link.target.lower()
        advice = f"letter case counts: the file is {meant}" if is_case else f"did you mean {meant}?"
        # The site takes HTML, and a path to a copied file, from another place than the repository does.
        in_site = self.site and self.site.holds(self.page)
        is_plain = not (self.site and in_site and (link.is_html or not self.site.holds(meant)))
        return Finding(
            BROKEN,
            place_of(self.page, link),
            f"this {link.span.kind} leads to {link.target}, which does not exist",
            help=meant and advice,
            edits=tuple(redirect(self.page, link, meant)) if meant and is_plain else (),
            unsafe=not is_case,
            subjects=(link.target,),
            cause=missing_folder(self.facts, link.target) or f"{link.target} does not exist",
        )

    def only_here(self, link: Link) -> Finding | Unchecked:
        """A file that git ignores is judged as in any other checkout, which lacks it."""
        place = place_of(self.page, link)
        if reason := why_built(self.facts, link.target):
            return Unchecked(place, BROKEN, reason)
        message = f"this {link.span.kind} leads to {link.target}, which git ignores"
        return Finding(BROKEN, place, message, help="add it with `git add --force`", subjects=(link.target,))

    def no_route(self, site: Site, link: Link, build: Build, route: Route) -> Finding | Unchecked | None:
        if route.state == "found" or (route.state == "beyond" and link.address == "/"):
            return None
        place = place_of(self.page, link)
        if route.state == "unknown":
            return Unchecked(place, DEAD, f"the site's build may make {link.target}")
        # A script that copies files into the site may also mend the Markdown links to and from them.
        to_copy = not site.holds(link.target) and uri_of(self.facts, site, link.target)
        may_mend = not site.holds(build.page) or (to_copy and not link.is_html and route.state != "excluded")
        if site.rewrites or may_mend:
            return Unchecked(place, DEAD, "a script may change this link, which would be dead in the site")
        reason, advice = self.why_dead(site, link, build, route)
        verb = "fails a strict build" if route.state == "warned" else "is dead in the site"
        edits: tuple[Edit, ...] = ()
        if not link.is_html and (meant := self.meant_page(site, link, route)):
            edits, advice = tuple(redirect(self.page, link, meant)), f"link to {meant}"
        message = f"this {link.span.kind} {verb}: {reason}"
        return Finding(DEAD, place, message, help=advice, edits=edits, subjects=(link.target,), cause=reason)

    def why_dead(self, site: Site, link: Link, build: Build, route: Route) -> tuple[str, str]:
        """Why a link is dead in the site, and the advice."""
        in_full = "use the file's full address in the repository"
        if route.state == "warned":
            return f"{link.address} names no file in {site.folder}", ""
        if route.state == "excluded":
            if index := displacing_index(self.facts, site, route.target):
                return f"{index} takes the place of {route.target}", ""
            return f"the configuration excludes {route.target}", ""
        if not uri_of(self.facts, site, f"{link.target}/."):
            return f"{link.target} is outside {site.folder}", in_full if link.span.kind == "link" else ""
        if build.page != self.page:
            return f"{build.page} includes this page, and {link.address} leads nowhere from there", ""
        if link.address.startswith("/"):
            return f"MkDocs leaves the absolute address {link.address} as it is", ""
        if link.is_html:
            return f"MkDocs does not adjust {link.address} in HTML", f"write the {link.span.kind} in Markdown"
        if link.kind == "folder":
            return f"{link.target} is a folder", ""
        return f"the build for `{build.language}` lacks {link.target}", ""

    def meant_page(self, site: Site, link: Link, route: Route) -> str:
        """The very file that the link shows where it works, if a plain link to it works in both places."""
        page = f"{link.target}/README.md" if link.kind == "folder" else route.target or link.target
        address = relative_path(self.page, page)
        routes = (follow(self.facts, site, it, address, False) for it in self.builds)
        return page if self.facts.kind(page) == "file" and all(it.state == "found" for it in routes) else ""

    def no_anchor(self, link: Link, routes: dict[Build, Route]) -> Finding | Unchecked | None:
        built = [it.target for it in routes.values() if it.state in ("found", "warned")]
        built = [page for page in built if page.endswith(MARKDOWN_SUFFIXES)]
        lacking = [page for page in built if not self.fragments.works_in_site(page, link.anchor)]
        if built and not lacking:
            return None
        on_github = self.fragments.works_on_github(link.target, link.anchor)
        if on_github and not built:
            return None
        works = on_github or built[:1] != lacking[:1]  # there, or in the build for the page's own language
        rule, page = (DEAD, lacking[0]) if works else (BROKEN, link.target)
        if doubt := self.doubt(link, page, lacking):
            return Unchecked(place_of(self.page, link), rule, doubt)
        fault = f"has no anchor `#{link.anchor}`{' in the site' if works else ''}"
        message, subject = f"{'this page' if page == self.page else page} {fault}", f"{page}#{link.anchor}"
        finding = Finding(
            rule, place_of(self.page, link), message, subjects=(subject,), cause=f"{page} {fault}"
        )
        meant = self.meant(link, built, must_work_everywhere=works)
        if meant:
            is_case = meant.lower() == link.anchor.lower()
            advice = f"letter case counts: it is `#{meant}`" if is_case else f"did you mean `#{meant}`?"
            edits = tuple(redirect(self.page, link, anchor=meant))
            return replace(finding, help=advice, edits=edits, unsafe=not is_case)
        if on_github and page == link.target and not has_own_slugs(self.facts):
            advice = "set `toc.slugify` to PyMdown's with `case: lower`, or add an explicit anchor"
            return replace(finding, help=advice, cause="the site spells anchors unlike GitHub")
        return finding

    def doubt(self, link: Link, page: str, lacking: list[str]) -> str:
        if not link.address and place_of(self.page, link).line in self.contributors:
            return "all-contributors writes placeholders for anchors"
        if lacking:
            return site_anchors(self.facts, lacking[0]).doubt
        blocks = () if self.facts.settings.claims.assume_own else read_page(self.facts, page).blocks
        if any(isinstance(block, Heading) and block.tight for block in blocks):
            return f"{page} has headings that GitHub does not take, so it is for another renderer"
        if not link.address and self.is_for_doxygen:
            return "in Doxygen, a label of any page may be meant"
        anchors = github_anchors(self.facts, page)
        # Each generator spells anchors in its own way, but none makes up their words.
        generator = other_generator(self.facts, page)
        if generator and self.guesses(page)[-1].meant(link.anchor):
            return f"ptodoc does not know the anchors of a {generator} site"
        return anchors.doubt

    def meant(self, link: Link, built: list[str], must_work_everywhere: bool) -> str:
        """A link that works somewhere is not changed into one that fails there."""
        twin = twin_of(self.facts, link.target)
        translated = twin and anchor_in_twin(self.facts, twin, link.target, link.anchor)
        for guesses in self.guesses(link.target, *built)[: 1 if must_work_everywhere else None]:
            if (meant := guesses.meant(link.anchor) or translated) in guesses.names:
                return meant
        return ""

    def _guesses(self, target: str, *built: str) -> list[AnchorGuesses]:
        """Among the anchors that work everywhere, those in the site, and those on GitHub."""
        on_github = github_anchors(self.facts, target).names
        in_site = site_anchors(self.facts, built[0]).names if built else ()
        in_both = [it for it in on_github if all(self.fragments.works_in_site(page, it) for page in built)]
        return [AnchorGuesses(names) for names in (in_both, in_site, on_github)]
