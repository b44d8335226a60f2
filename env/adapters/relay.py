"""Bringing a TensorFlow program's calls to Python back to the thread that started it.

TensorFlow would make them on any thread of its pool, where a game could not be interrupted,
and where its exceptions would be reduced to text.
"""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any


class Relay:
    def __init__(self) -> None:
        self.requests: SimpleQueue[Any] = SimpleQueue()
        self.replies: SimpleQueue[Any] = SimpleQueue()

    def run(self, program: Callable[[], Any]) -> Any:
        """Run `program` on another thread, and do here what it asks for."""
        self.requests, self.replies = SimpleQueue(), SimpleQueue()
        requests, replies = self.requests, self.replies
        with ThreadPoolExecutor(1) as thread:
            try:
                thread.submit(program).add_done_callback(requests.put)
                while not isinstance(request := requests.get(), Future):
                    replies.put(request())
            finally:
                replies.put(None)  # stops a program that is still asking
        return request.result()

    def ask(self, function: Callable[[], Any]) -> Any:
        """For the program: what `function`, which never returns None, returns in `run`."""
        self.requests.put(function)
        if (reply := self.replies.get()) is None:
            self.replies.put(None)
            raise RuntimeError("the game has stopped")
        return reply
