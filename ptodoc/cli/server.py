"""`ptodoc server`."""

import gc

import click

from ptodoc.cli.options import project_options
from ptodoc.model.failure import Failure


@click.command()
@project_options
@click.option("--no-compile", is_flag=True, help="Leave out the rules that instantiate templates.")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # VS Code's client passes it
def server(root: str | None, sources: dict[str, str], no_compile: bool) -> None:
    """Run as an editor's language server, on standard input and output."""
    try:
        from ptodoc.server.protocol import serve
    except ModuleNotFoundError as error:
        raise Failure(f"the server needs {error.name}", "Install ptodoc with its extra `editor`.") from error
    gc.enable()  # unlike a check, it lives long
    serve(root, sources, not no_compile)
