"""Turning Ctrl-C and SIGTERM into a request to save and stop."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Interrupted(KeyboardInterrupt):
    """Training stopped on a signal, after saving."""

    def __init__(self, message: str, signal_number: int) -> None:
        super().__init__(message)
        self.signal_number = signal_number


@contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """Collect signals in the yielded list. A second Ctrl-C interrupts as usual."""
    caught: list[int] = []

    def catch(number: int, _frame: object) -> None:
        if number == signal.SIGINT and number in caught:
            raise KeyboardInterrupt
        caught.append(number)

    # Only the main thread may set handlers.
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [signal.SIGINT, signal.SIGTERM] if is_main else []
    previous = {number: signal.signal(number, catch) for number in numbers}
    try:
        yield caught
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


@contextmanager
def interrupts_kept() -> Iterator[None]:
    """Send Ctrl-C again if it arrives where Python drops errors, as in JAX's garbage callback."""
    usual = sys.unraisablehook

    def resend(dropped: "sys.UnraisableHookArgs") -> None:
        if dropped.exc_type is KeyboardInterrupt:
            threading.Timer(0.01, _thread.interrupt_main).start()  # once this hook has returned
        else:
            usual(dropped)

    sys.unraisablehook = resend
    try:
        yield
    finally:
        sys.unraisablehook = usual
