"""generate/unwritten."""

from collections.abc import Iterator

from ptodoc.generate.placeholders import PLACEHOLDER
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding
from ptodoc.model.page import prose_of
from ptodoc.readers.markdown.page import read_page
from ptodoc.workspace.files import read_text


def check(facts: Facts, path: str) -> Iterator[Finding]:
    if not PLACEHOLDER.search(read_text(facts, path).text):
        return
    for above, block in read_page(facts, path).outline():
        for passage in prose_of(block):
            if found := PLACEHOLDER.match(passage.text):  # within a sentence, it is only spoken of
                task, section = (
                    "write" if found["write"] else "translate",
                    above[-1].body.text if above else "",
                )
                message = (
                    f"{f'the section “{section}”' if len(above) > 1 else 'this page'} has text left to {task}"
                )
                remedy = f"{task.capitalize()} it, and delete this line."
                yield Finding(
                    "generate/unwritten",
                    passage.place(path),
                    message,
                    help=remedy,
                    subjects=(f"{task} {section}",),
                )
