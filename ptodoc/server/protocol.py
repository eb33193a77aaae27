"""The messages of the Language Server Protocol, handed to the worker."""

import asyncio
import os
from collections.abc import Callable, Mapping
from importlib.metadata import version
from typing import TypeVar

from lsprotocol import types as lsp
from pygls import uris
from pygls.lsp.server import LanguageServer
from pygls.workspace import Workspace

from ptodoc.config.load import find_root
from ptodoc.model.finding import Finding, Place
from ptodoc.server import lookups
from ptodoc.server.diagnostics import actions, diagnostic
from ptodoc.server.places import Addresses, Places
from ptodoc.server.session import Session
from ptodoc.server.worker import Worker

T = TypeVar("T")


class Editor:
    """One connected editor. `publish` and `complain` run in the worker's thread."""

    def __init__(
        self, server: LanguageServer, root: str | None, sources: Mapping[str, str], compiling: bool
    ) -> None:
        folder = os.path.abspath(root or _opened_folder(server.workspace))
        root = os.path.realpath(root) if root else find_root(folder)
        self.addresses = Addresses(root, folder)
        self._server = server
        self._loop = asyncio.get_running_loop()
        self._published: dict[str, list[Finding]] = {}
        self.worker = Worker(root, sources, compiling, self.publish, self.complain)

    def publish(self, session: Session) -> None:
        now = {path: list(findings) for path, findings in session.findings.items() if findings}
        changed = [path for path in {*now, *self._published} if now.get(path) != self._published.get(path)]
        self._published = now
        places = self.places(session) if now else None
        for path in sorted(changed):
            found = [diagnostic(places, finding) for finding in now.get(path, ())] if places else []
            message = lsp.PublishDiagnosticsParams(self.addresses.uri(path), found)
            self._loop.call_soon_threadsafe(self._server.text_document_publish_diagnostics, message)

    def complain(self, problem: str) -> None:
        message = lsp.ShowMessageParams(lsp.MessageType.Error, f"ptodoc checks nothing: {problem}")
        self._loop.call_soon_threadsafe(self._server.window_show_message, message)

    def places(self, session: Session) -> Places:
        return Places(session.store, self.addresses, self._server.workspace.position_codec)

    def edit(self, uri: str) -> None:
        if path := self.addresses.path(uri):
            self.worker.edit(path, self._server.workspace.get_text_document(uri).source)

    async def ask(
        self, uri: str, position: lsp.Position, question: Callable[[Session, Places, Place], T]
    ) -> T | None:
        def answer(session: Session) -> T:
            places = self.places(session)
            return question(session, places, places.place(path, position))

        path = self.addresses.path(uri)
        return await asyncio.wrap_future(self.worker.ask(answer)) if path else None


def _opened_folder(workspace: Workspace) -> str:
    """The protocol has replaced `rootUri` by `workspaceFolders`, and an editor may send either."""
    folders = (uris.to_fs_path(folder.uri) for folder in workspace.folders.values())
    return workspace.root_path or next(filter(None, folders), ".")


def serve(root: str | None, sources: Mapping[str, str], compiling: bool) -> None:
    """Serves on standard input and output, until the editor leaves."""
    server = LanguageServer(
        "ptodoc", version("ptodoc"), text_document_sync_kind=lsp.TextDocumentSyncKind.Full
    )
    editor: Editor

    @server.feature(lsp.INITIALIZED)
    def initialized(params: lsp.InitializedParams) -> None:
        nonlocal editor
        editor = Editor(server, root, sources, compiling)

    @server.feature(lsp.SHUTDOWN)
    async def shutdown(params: None) -> None:
        await asyncio.wrap_future(editor.worker.close())

    @server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: lsp.DidOpenTextDocumentParams) -> None:
        editor.edit(params.text_document.uri)

    @server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: lsp.DidChangeTextDocumentParams) -> None:
        editor.edit(params.text_document.uri)

    @server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: lsp.DidCloseTextDocumentParams) -> None:
        editor.worker.discard(editor.addresses.path(params.text_document.uri))

    @server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: lsp.DidSaveTextDocumentParams) -> None:
        editor.worker.look_again()

    @server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def changed_on_disk(params: lsp.DidChangeWatchedFilesParams) -> None:
        editor.worker.look_again()

    @server.feature(lsp.TEXT_DOCUMENT_HOVER)
    async def hover(params: lsp.HoverParams) -> lsp.Hover | None:
        def question(session: Session, places: Places, at: Place) -> lsp.Hover | None:
            return lookups.hover(places, at, with_dtypes=session.has_compiled)

        return await editor.ask(params.text_document.uri, params.position, question)

    @server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: lsp.DefinitionParams) -> list[lsp.Location] | None:
        uri = params.text_document.uri
        return await editor.ask(uri, params.position, lambda _, places, at: lookups.definitions(places, at))

    @server.feature(lsp.TEXT_DOCUMENT_COMPLETION)
    async def completion(params: lsp.CompletionParams) -> list[lsp.CompletionItem] | None:
        uri = params.text_document.uri
        return await editor.ask(uri, params.position, lambda _, places, at: lookups.completions(places, at))

    @server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]))
    async def code_action(params: lsp.CodeActionParams) -> list[lsp.CodeAction] | None:
        def question(session: Session, places: Places, at: Place) -> list[lsp.CodeAction]:
            last = params.range.end.line + 1
            findings = session.findings.get(at.path, ())
            here = (f for f in findings if f.place.line <= last and at.line <= f.place.last_line)
            return [action for finding in here for action in actions(places, finding)]

        return await editor.ask(params.text_document.uri, params.range.start, question)

    server.start_io()
