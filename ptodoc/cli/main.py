"""The `ptodoc` command, and the one place where an exception becomes a message and an exit status."""

import gc
import importlib
import io
import os
import sys
from typing import Any, NoReturn

import click

from ptodoc.model.failure import Failure
from ptodoc.report.terminal import printable

# Each is the function of that name in the module of that name, imported when it is asked for.
_COMMANDS = ("check", "generate", "show", "diff", "explain", "baseline", "init")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"ptodoc.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except Failure as failure:
            _give_up(failure.problem, failure.remedy)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails too
            sys.exit(141)
        except KeyboardInterrupt:
            _give_up("interrupted", "Each file is either as it was or wholly written.", 130)
        except OSError as error:
            _give_up(str(error), "Mend that and run again.")
        except Exception as error:  # status 1 would read as "the docs have errors"
            if os.environ.get("PTODOC_DEBUG"):
                raise
            _give_up(f"internal error: {error!r}", "Please report it, with the output under PTODOC_DEBUG=1.")


def _give_up(problem: str, remedy: str, status: int = 2) -> NoReturn:
    click.echo(f"{click.style('error', fg='red', bold=True)}: {printable(problem)}", err=True)
    if remedy:
        click.echo(f"  help: {printable(remedy)}", err=True)
    sys.exit(status)


@click.group("ptodoc", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ptodoc")
def ptodoc() -> None:
    """Check and generate the docs of a C++ op library against its source."""


def main() -> None:
    gc.disable()  # facts hold no cycles and live until exit, so collecting only costs time
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    ptodoc(prog_name="ptodoc")
