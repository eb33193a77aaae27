"""The `ptodoc` command, and the one place where an exception becomes a message and an exit status."""

import contextlib
import gc
import importlib
import io
import os
import signal
import sys
from collections.abc import Iterator
from typing import Any, NoReturn

import click

from ptodoc.model.failure import Failure
from ptodoc.report.terminal import printable

# Each is the function of that name in the module of that name, imported when it is asked for.
_COMMANDS = ("check", "generate", "rename", "show", "diff", "explain", "baseline", "init", "server")
_WHOLE = "Each file is either as it was or wholly written."


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"ptodoc.cli.{cmd_name}"), cmd_name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _explained():  # --help prints from here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _explained():
            return super().invoke(ctx)


class _Terminated(BaseException):
    """SIGTERM, as an exception, so that scratch files are removed on the way out."""


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (click.ClickException, click.exceptions.Exit):
        raise
    except Failure as failure:
        _give_up(failure.problem, failure.remedy)
    except BrokenPipeError:
        _exit(141)
    except KeyboardInterrupt:
        _give_up("interrupted", _WHOLE, 130)
    except _Terminated:
        _give_up("terminated", _WHOLE, 143)
    except OSError as error:
        _give_up(str(error), "Mend that and run again.")
    except MemoryError:
        _give_up("out of memory", "Run with --jobs 1 or --no-compile, or add very large files to `exclude`.")
    except Exception as error:  # status 1 would read as "the docs have errors"
        if isinstance(error, UnicodeEncodeError) and os.path.isabs(error.object):
            _give_up(f"the path {error.object} is not UTF-8", "Rename the folder.")
        if os.environ.get("PTODOC_DEBUG"):
            raise
        _give_up(f"internal error: {error!r}", "Please report it, with the output under PTODOC_DEBUG=1.")


def _give_up(problem: str, remedy: str, status: int = 2) -> NoReturn:
    with contextlib.suppress(OSError):  # the status still tells
        click.echo(f"{click.style('error', fg='red', bold=True)}: {printable(problem)}", err=True)
        if remedy:
            click.echo(f"  help: {printable(remedy)}", err=True)
    _exit(status)


def _exit(status: int) -> NoReturn:
    """What cannot be written is dropped, or the flush at exit would fail again and change the status."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)


def _terminate(number: int, frame: object) -> NoReturn:
    raise _Terminated


@click.group("ptodoc", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ptodoc")
def ptodoc() -> None:
    """Check and generate the docs of a C++ op library against its source."""


def main() -> None:
    gc.disable()  # facts hold no cycles and live until exit, so collecting only costs time
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    signal.signal(signal.SIGTERM, _terminate)
    try:
        ptodoc(prog_name="ptodoc")
    finally:
        gc.freeze()  # or Python would walk and free every fact on its way out


# CPython keeps frames in small blocks, and maps and unmaps one for each call that crosses a block's end. That
# makes a hot loop at such a depth slow. A large first frame brings a block with room for all the others.
main.__code__ = main.__code__.replace(co_stacksize=2**16)
