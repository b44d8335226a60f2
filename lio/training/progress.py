"""What the terminal shows while a run trains: a live bar, or plain lines when piped."""

import sys
import time
from contextlib import suppress
from datetime import timedelta
from typing import Self

import rich.progress
from rich.console import Console

from lio.terminal import printable

_SECONDS_PER_LINE = 5.0


class Progress:
    def __init__(self, iterations: int, live: bool) -> None:
        self.iterations = iterations
        self.console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
        self.bar = rich.progress.Progress(
            rich.progress.SpinnerColumn(),
            rich.progress.BarColumn(bar_width=None),
            rich.progress.TextColumn("{task.description}", markup=False),
            console=self.console,
            transient=True,
            refresh_per_second=4,
            disable=not (live and sys.stdout.isatty()),
        )
        self.task = self.bar.add_task("", total=iterations)
        self.origin: tuple[float, int] | None = None  # after compiling, so speeds leave it out
        self.last_line = -_SECONDS_PER_LINE
        self.current_return: float | None = None

    def __enter__(self) -> Self:
        self.bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self.bar.disable:
            self.bar.stop()

    def say(self, text: str) -> None:
        if self.bar.disable:
            with suppress(BrokenPipeError):  # a reader that has left is no reason to stop training
                print(printable(text), flush=True)
        else:
            self.console.print(printable(text))

    def waiting(self, what: str) -> None:
        if self.bar.disable:
            self.say(f"{what}...")
        self.bar.update(self.task, description=what)

    def reached(self, iteration: int) -> None:
        now = time.monotonic()
        if self.origin is None:
            self.origin = (now, iteration)
            return
        elapsed = now - self.origin[0]
        speed = (iteration - self.origin[1]) / max(elapsed, 1e-9)
        knows = speed and (elapsed > 1 or iteration == self.iterations)  # the first chunks are tiny
        left = timedelta(seconds=round((self.iterations - iteration) / speed)) if knows else "?"
        shown = "-" if self.current_return is None else f"{self.current_return:.2f}"
        rate = f"{speed:,.0f}" if speed > 10 else f"{speed:.2g}"
        place = f"{iteration:,}/{self.iterations:,}"
        text = f"iteration {place}  {rate} it/s  {left} left  return {shown}"
        self.bar.update(self.task, completed=iteration, description=text)
        due = now - self.last_line >= _SECONDS_PER_LINE and elapsed > 0.1
        if self.bar.disable and (due or iteration == self.iterations):
            self.say(text)
            self.last_line = now
