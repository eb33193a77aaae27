"""The options of the commands that run rules."""

from functools import partial

import click

from ptodoc.cli.options import F, store_options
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
    rules = partial(
        click.option, multiple=True, metavar="RULES", callback=_names, shell_complete=complete_rule
    )
    select = rules("--select", help="Only these rules or groups.")
    ignore = rules("--ignore", help="Not these rules or groups.")
    no_compile = click.option(
        "--no-compile", is_flag=True, help="Leave out the rules that instantiate templates."
    )
    return select(ignore(no_compile(store_options(command))))
