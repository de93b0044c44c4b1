"""The `edsgym` command. Each subcommand is a module with `configure(parser)` and `run(args)`."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence

import edsgym
from edsgym.cli import (
    bench,
    benchmark,
    listing,
    play,
    replay,
    report,
    run,
    solve,
    tournament,
    train,
)

COMMANDS = {
    "list": listing,
    "run": run,
    "play": play,
    "tournament": tournament,
    "report": report,
    "replay": replay,
    "solve": solve,
    "train": train,
    "benchmark": benchmark,
    "bench": bench,
}


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe or a file lacks most letters
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(prog="edsgym", description="Fast game worlds, and agents.")
    parser.add_argument("--version", action="version", version=f"edsgym {edsgym.__version__}")
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, module in COMMANDS.items():
        module.configure(
            subparsers.add_parser(name, help=module.__doc__, description=module.__doc__)
        )
    args = parser.parse_args(argv)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            COMMANDS[args.command].run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("\nedsgym: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:  # as in `edsgym list | head`; Python would flush again on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (ValueError, OSError, ImportError) as error:
        print(f"edsgym: {error}", file=sys.stderr)
        return 1
    return 0


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"edsgym: warning: {message}", file=sys.stderr)
