"""`Copies`, shared out among worker processes. Run as a module, this file is one worker.

Workers are plain subprocesses: `multiprocessing` would import the user's script again in each.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any

import cloudpickle
import numpy as np

from lio.env.adapters.copies import Copies
from lio.env.adapters.episode import Frames
from lio.env.adapters.layout import Layout
from lio.errors import GameError, described

_START_SECONDS = 120.0  # added to the timeout while a worker imports and makes its copies
_CLOSE_SECONDS = 2.0


class Processes:
    def __init__(self, make: Callable[[], Any], layout: Layout, count: int, timeout: float) -> None:
        self.make, self.layout, self.count, self.timeout = make, layout, count, timeout
        self.workers: list[_Worker] = []
        self.busy: list[_Worker] = []

    def reset(self, seeds: np.ndarray) -> Frames:
        while len(self.workers) < min(self.count, len(seeds)):
            self.workers.append(_Worker(self.make, self.layout))
        self.busy = self.workers[: len(seeds)]
        shares = [[len(share)] for share in np.array_split(seeds, len(self.busy))]
        self._ask("grow", shares, self.timeout + _START_SECONDS, "the making of its copies")
        return Frames(*self._call("reset", seeds))

    def step(self, action: np.ndarray, incentives: np.ndarray) -> Frames:
        return Frames(*self._call("step", action, incentives))

    def whole_states(self) -> list[np.ndarray]:
        return self._call("whole_states")

    def close(self) -> None:
        workers, self.workers = self.workers, []
        for worker in workers:
            worker.connection.close()
        deadline = time.monotonic() + _CLOSE_SECONDS
        for worker in workers:
            worker.stop(deadline)

    def _call(self, name: str, *arrays: np.ndarray) -> list[np.ndarray]:
        splits = [np.array_split(x, len(self.busy)) for x in arrays]
        shares = [[split[k] for split in splits] for k in range(len(self.busy))]
        replies = self._ask(name, shares, self.timeout, "reset" if name == "reset" else None)
        return [np.concatenate(parts) for parts in zip(*replies, strict=True)]

    def _ask(self, name: str, shares: Sequence[Any], patience: float, place: Any) -> list[Any]:
        for worker, arguments in zip(self.busy, shares, strict=True):
            with suppress(OSError):  # its reply says that it has died
                worker.connection.send((name, arguments))
        return [worker.reply(patience, place or worker.upcoming) for worker in self.busy]


class _Worker:
    def __init__(self, make: Callable[[], Any], layout: Layout) -> None:
        try:
            recipe = cloudpickle.dumps(Copies(make, layout))
        except Exception as error:
            raise GameError(
                f"env.factory cannot be sent to a worker ({error}); use run.env_workers=0"
            ) from None
        self.connection, theirs = Pipe()
        self.upcoming = ""
        with theirs:
            # In a session of its own it misses Ctrl-C, and can be killed with all that it starts.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno()), str(os.getpid())],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(p or "." for p in sys.path)},
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        with suppress(OSError):
            self.connection.send_bytes(recipe)

    def reply(self, patience: float, place: str) -> Any:
        try:
            answered = self.connection.poll(patience)
            result, self.upcoming = self.connection.recv() if answered else (None, "")
        except (EOFError, OSError):
            answered = False
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(_CLOSE_SECONDS)
        if not answered and (status := self.process.poll()) is not None:
            how = f"signal {-status}" if status < 0 else f"exit status {status}"
            raise GameError(f"a worker died, with {how}, at {place}")
        if not answered:
            raise GameError(
                f"a worker gave no answer for {patience:g} s at {place}; "
                "if the game is only slow, raise run.env_timeout"
            )
        if isinstance(result, GameError):
            raise result
        return result

    def stop(self, deadline: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(max(deadline - time.monotonic(), 0))
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


def _serve(connection: Connection) -> None:
    recipe, copies = connection.recv_bytes(), None
    with suppress(EOFError, OSError):
        while True:
            name, arguments = connection.recv()
            try:
                copies = copies or cloudpickle.loads(recipe)
                reply = getattr(copies, name)(*arguments), _upcoming(copies)
            except Exception as error:
                reply = GameError(described(error)), ""
            connection.send(reply)
    if copies:
        copies.close()


def _upcoming(copies: Copies) -> str:
    """Return the place to name if the worker's next call hangs or kills it."""
    live = [episode for episode in copies.episodes if not episode.frame.over]
    others = f", or in one of {len(live) - 1} other copies" * (len(live) > 1)
    return live[0].upcoming + others if live else "an episode's end"


def _die_with(parent: int) -> None:
    """A killed parent cannot clean up, and a game that hangs never reads its closed pipe."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=_die_with, args=[int(sys.argv[2])], daemon=True).start()
    _serve(Connection(int(sys.argv[1])))
