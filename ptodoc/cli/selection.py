"""The options of the commands that run rules."""

import click

from ptodoc.cli.options import F
from ptodoc.config.catalogue import read_entries


def complete_rule(ctx: click.Context, option: click.Parameter, typed: str) -> list[str]:
    """Rules and groups, for the last name of a comma-separated list."""
    rules = read_entries()
    earlier = typed[: typed.rfind(",") + 1]
    names = sorted({*rules, *(rule.partition("/")[0] for rule in rules)})
    return [earlier + name for name in names if (earlier + name).startswith(typed)]


def _names(ctx: click.Context, option: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.strip().lower() for value in values for name in value.split(",") if name.strip())


def selection_options(command: F) -> F:
    """Adds the parameters `select`, `ignore`, `no_compile`, `no_cache` and `jobs`."""
    options = [
        click.option(
            name, multiple=True, metavar="RULES", callback=_names, shell_complete=complete_rule, help=text
        )
        for name, text in (
            ("--select", "Only these rules or groups."),
            ("--ignore", "Not these rules or groups."),
        )
    ]
    options += [
        click.option("--no-compile", is_flag=True, help="Leave out the rules that instantiate templates."),
        click.option("--no-cache", is_flag=True, help="Neither read nor write the cache."),
        click.option(
            "--jobs",
            type=click.IntRange(1),
            metavar="N",
            help="Processes to use. Default: one per core, up to 8.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command
