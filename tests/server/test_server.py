"""The server, through pygls's client and through Neovim."""

import asyncio
import contextlib
import json
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from lsprotocol import types as lsp
from pygls.lsp.client import LanguageClient

MANUAL = Path(__file__).parents[2] / "docs/en/editors.md"
PAGE, TWIN, HEADER = "docs/en/index.md", "docs/zh-cn/index.md", "include/pto/ops.hpp"
PATIENCE = 120


class Editor:
    def __init__(self, project):
        self.project, self.client = project, LanguageClient("test", "1")
        self.diagnostics, self.messages, self.open = {}, [], {}

        @self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self.diagnostics[params.uri] = params.diagnostics

        @self.client.feature(lsp.WINDOW_SHOW_MESSAGE)
        def shown(params):
            self.messages.append(params.message)

    def uri(self, path):
        return (self.project.root / path).as_uri()

    def type(self, path, text):
        if path in self.open:
            document = lsp.VersionedTextDocumentIdentifier(uri=self.uri(path), version=2)
            change = lsp.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))
        else:
            document = lsp.TextDocumentItem(self.uri(path), "markdown", 1, text)
            self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(document))
        self.open[path] = text

    def at(self, path, word):
        before = self.open[path][: self.open[path].index(word) + len(word)].split("\n")
        position = lsp.Position(len(before) - 1, len(before[-1].encode("utf-16-le")) // 2)
        return {"text_document": lsp.TextDocumentIdentifier(self.uri(path)), "position": position}

    def found(self):
        top = f"{self.project.root.as_uri()}/"
        every = ((uri.removeprefix(top), d) for uri, some in self.diagnostics.items() for d in some)
        return sorted((d.code, path, d.range.start.line + 1) for path, d in every)

    async def sees(self, expected, look=None):
        look = look or self.found
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                while look() != expected:
                    await asyncio.sleep(0.02)
        assert look() == expected

    async def actions(self, path, line):
        at = lsp.Range(lsp.Position(line - 1, 0), lsp.Position(line - 1, 0))
        params = lsp.CodeActionParams(
            lsp.TextDocumentIdentifier(self.uri(path)), at, lsp.CodeActionContext([])
        )
        return await self.client.text_document_code_action_async(params)

    def apply(self, path, action):
        (edit,) = action.edit.changes[self.uri(path)]
        lines = self.open[path].splitlines(keepends=True)
        start, end = (
            len("".join(lines[: at.line])) + at.character for at in (edit.range.start, edit.range.end)
        )
        self.type(path, self.open[path][:start] + edit.new_text + self.open[path][end:])


def session(project, scenario, *options, **opened):
    async def run():
        editor = Editor(project)
        await editor.client.start_io(sys.executable, "-m", "ptodoc", "server", *options)
        await editor.client.initialize_async(
            lsp.InitializeParams(lsp.ClientCapabilities(), **(opened or {"root_uri": editor.uri("")}))
        )
        editor.client.initialized(lsp.InitializedParams())
        try:
            await scenario(editor)
        finally:
            await editor.client.shutdown_async(None)
            editor.client.exit(None)
            await editor.client.stop()

    asyncio.run(run())


def checked(project, *options):
    return sorted((f["rule"], f["path"], f["line"]) for f in project.report(*options)["findings"])


def test_an_editor_may_name_the_project_by_a_workspace_folder_alone(project):
    project.write({"a.md": "# A\n\n[b](none.md)\n"})
    folders = [lsp.WorkspaceFolder(project.root.as_uri(), "project")]
    session(project, lambda editor: editor.sees([("link/broken", "a.md", 3)]), workspace_folders=folders)


def test_columns_count_as_the_editor_does_in_chinese_text(project):
    async def scenario(editor):
        editor.type("a.md", "# 标题\n\n𠀀见[链接](none.md)。\n")
        await editor.sees([("link/broken", "a.md", 3)])
        (found,) = editor.diagnostics[editor.uri("a.md")]
        units = editor.open["a.md"].split("\n")[2].encode("utf-16-le")
        assert (
            units[2 * found.range.start.character : 2 * found.range.end.character].decode("utf-16-le")
            == "[链接](none.md)"
        )

    session(project, scenario)


@pytest.mark.parametrize("seed", range(2))
def test_after_random_edits_the_diagnostics_are_those_of_check(sample, scratch, seed):
    chance, saved = random.Random(seed), scratch("saved")
    shutil.copytree(sample.root, saved.root, dirs_exist_ok=True)
    options = ["--no-compile"] * seed
    paths = [PAGE, TWIN, HEADER, "docs/en/ops/TADD.md", "docs/zh-cn/ops/TADD.md"]
    swaps = [
        ("src0", "srcX"),
        ("dst, ", "dst, more, "),
        ("\n", " \n\n"),
        (".md)", "x.md)"),
        ("out, a, b", "out, a, c"),
    ]

    async def scenario(editor):
        for _ in range(3):
            for path in chance.choices(paths, k=4):
                old, new = chance.choice([swap for swap in swaps if swap[0] in saved.read(path)])
                saved.replace(path, old, new)
                editor.type(path, saved.read(path))
                await asyncio.sleep(chance.choice((0, 0.05, 0.3)))
            expected = checked(saved, *options)
            assert expected
            await editor.sees(expected)

    session(sample, scenario, *options)


def test_it_follows_the_disk_and_the_configuration(project):
    async def scenario(editor):
        await editor.sees([("text/eof", "a.md", 1)])
        project.write({"a.md": "# A\n", "b.md": "# B"})
        await editor.sees([("text/eof", "b.md", 1)])
        for configuration, found, messages in (("nonsense = 1", [], 1), ("", [("text/eof", "b.md", 1)], 1)):
            project.write({"ptodoc.toml": configuration})
            editor.client.workspace_did_change_watched_files(lsp.DidChangeWatchedFilesParams([]))
            await editor.sees((found, messages), lambda: (editor.found(), len(editor.messages)))
        assert "unknown key `nonsense`" in editor.messages[0]

    session(project.write({"a.md": "# A"}), scenario)


def test_fixes_and_suppressions_remove_their_findings(project):
    text = "# A [a](x.md)\n\n- [b](x.md)\n- [c](x.md)\n\n| A |\n| - |\n| [d](x.md) |\n\nEnd. \n"

    async def scenario(editor):
        editor.type("a.md", text)
        left = [
            *(("link/broken", "a.md", line) for line in (1, 3, 4, 8)),
            ("text/trailing-space", "a.md", 10),
        ]
        while left:
            await editor.sees(left)
            (action,) = await editor.actions("a.md", left.pop()[2])
            editor.apply("a.md", action)
        await editor.sees([])

    session(project, scenario)


def test_hover_definition_and_completion(sample):
    async def scenario(editor):
        client = editor.client
        editor.type(TWIN, "# 页\n\n𠀀调用TADD即可 word\n\n<!-- ptodoc:sig\n<!-- ptodoc: ignore li")
        hover = await client.text_document_hover_async(lsp.HoverParams(**editor.at(TWIN, "TAD")))
        assert re.search(r"overloads.*TADD\(.*backends.*NPU", hover.contents.value, re.DOTALL)
        assert await client.text_document_hover_async(lsp.HoverParams(**editor.at(TWIN, "wor"))) is None
        for word, target, text in (("TAD", HEADER, " TADD("), ("wor", PAGE, "# ")):
            (found,) = await client.text_document_definition_async(
                lsp.DefinitionParams(**editor.at(TWIN, word))
            )
            assert found.uri == editor.uri(target)
            assert text in sample.read(target).split("\n")[found.range.start.line]
        for word, label in (("TAD", "TADDS"), (":sig", "signature"), ("ignore li", "link/broken")):
            items = await client.text_document_completion_async(lsp.CompletionParams(**editor.at(TWIN, word)))
            assert label in [item.label for item in items]

    session(sample, scenario, "--no-compile")


@pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim")
def test_the_manuals_set_up_works_in_neovim(project, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    for name in ("XDG_STATE_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "init.lua").write_text(
        re.search(r"```lua\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    )
    (tmp_path / "type.lua").write_text(f"""
        vim.api.nvim_buf_set_lines(0, -1, -1, false, {{"", "[link](none.md)"}})
        vim.wait({PATIENCE * 1000}, function() return #vim.diagnostic.get(0) > 0 end)
        io.write(vim.json.encode(vim.diagnostic.get(0)))
        vim.cmd("quit!")
    """)
    line = ["nvim", "--headless", "-u", tmp_path / "init.lua", "a.md", "-c", f"luafile {tmp_path}/type.lua"]
    output = subprocess.run(
        line, cwd=project.write({"a.md": "# A\n"}).root, capture_output=True, check=True
    ).stdout
    assert [(found["code"], found["lnum"]) for found in json.loads(output)] == [("link/broken", 2)]
