"""The `lio` command. Commands import what they need when they run, so `--help` is instant."""

import argparse
import atexit
import gc
import importlib
import io
import sys
import warnings
from collections.abc import Sequence

import lio
from lio.errors import InputError, RunError
from lio.terminal import printable
from lio.training.interrupts import Interrupted, interrupts_kept

_LONGEST = 2000  # characters of a line, which may quote a user's value
COMMANDS = [
    "train",
    "study",
    "presets",
    "plot",
    "evaluate",
    "render",
    "compare",
    "payments",
    "audit",
    "reproduce",
    "crossplay",
    "sweep",
]


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows cannot take every character
        sys.stdout.reconfigure(errors="backslashreplace")
    atexit.register(gc.freeze)  # or Python's exit would spend seconds collecting traced graphs
    argv = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="lio", description="Agents that learn to pay each other.")
    parser.add_argument("--version", action="version", version=f"lio {lio.__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name in COMMANDS:
        module = importlib.import_module(f"lio.commands.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    if argv and argv[0] in COMMANDS:  # lets settings stand between flags
        arguments = commands.choices[argv[0]].parse_intermixed_args(argv[1:])
    else:
        arguments = parser.parse_args(argv)

    try:
        with warnings.catch_warnings(), interrupts_kept():
            warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
            arguments.run(arguments)
    except (InputError, RunError) as error:
        _say("\n".join([f"error: {error}", *getattr(error, "__notes__", [])]))
        return 2
    except BrokenPipeError:  # as in `lio presets | head`
        return 141
    except OSError as error:
        _say(f"error: {error}")
        return 1
    except Interrupted as stop:
        _say(str(stop))
        return 128 + stop.signal_number
    except KeyboardInterrupt:
        return 130
    return 0


def _say(message: str) -> None:
    lines = [line[:_LONGEST] + "..." * (len(line) > _LONGEST) for line in message.split("\n")]
    print(printable("\n".join(lines)), file=sys.stderr)
