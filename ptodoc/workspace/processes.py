"""How a child process is started."""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable
from multiprocessing.process import BaseProcess

_SAFE_PATH = "PYTHONSAFEPATH"


def can_fork() -> bool:
    """Forking is the quickest way, but not a safe one on macOS or beside other threads."""
    return sys.platform == "linux" and hasattr(os, "fork") and threading.active_count() == 1


def start(work: Callable[..., None], *arguments: object, daemon: bool = False) -> BaseProcess:
    """Run a top-level function in a child. Where that is spawned, the arguments are pickled."""
    context = multiprocessing.get_context("fork") if can_fork() else multiprocessing.get_context("spawn")
    process = context.Process(target=work, args=arguments, daemon=daemon)
    # A spawned Python would otherwise import from the current folder, which is the checked project.
    before, os.environ[_SAFE_PATH] = os.environ.get(_SAFE_PATH, ""), "1"
    try:
        process.start()
    finally:
        os.environ[_SAFE_PATH] = before  # empty counts as not set
    return process
