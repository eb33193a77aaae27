"""How long the language server takes from an edit of a page to its diagnostics."""

import asyncio
import statistics
import time
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

KEYSTROKES = 20


def keystroke_seconds(root: Path, page: Path, sources: list[str]) -> float:
    """The median, of which the server's start is no part."""
    return statistics.median(asyncio.run(_type(root, page, sources)))


async def _type(root: Path, page: Path, sources: list[str]) -> list[float]:
    """Each edit changes a broken link, so that its diagnostics can be told from earlier ones."""
    client, uri, text = LanguageClient("benchmark", "1"), page.as_uri(), page.read_text("utf-8")
    messages: asyncio.Queue[str] = asyncio.Queue()

    @client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def published(params: lsp.PublishDiagnosticsParams) -> None:
        messages.put_nowait(" ".join(each.message for each in params.diagnostics))

    await client.start_io("ptodoc", "server", "--no-compile", *sources, cwd=root)
    await client.initialize_async(lsp.InitializeParams(lsp.ClientCapabilities(), root_uri=root.as_uri()))
    client.initialized(lsp.InitializedParams())
    client.text_document_did_open(
        lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(uri, "markdown", 0, text))
    )
    times = []
    for number in range(1, KEYSTROKES + 1):
        change = lsp.TextDocumentContentChangeWholeDocument(f"{text}\n[Typed](typed-{number}.md)\n")
        document = lsp.VersionedTextDocumentIdentifier(uri=uri, version=number)
        started = time.perf_counter()
        client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
        while f"typed-{number}.md" not in await asyncio.wait_for(messages.get(), 600):
            pass
        times.append(time.perf_counter() - started)
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return times
