"""Threads that take shards from a queue and call the program on them."""

from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.method import Metrics
from lio.training.program import Program, Shard
from lio.training.runtime import Device


class Result(NamedTuple):
    shard: Shard
    figures: Metrics


class Workers:
    """A shard's next chunk waits only for that shard, so no thread idles at a chunk's end."""

    def __init__(self, program: Program, shards: list[Shard], device: Device, inline: bool) -> None:
        """With `inline`, everything runs on the calling thread, where a debugger can stop it."""
        self.program, self.device = program, device
        self.pool = None if inline else ThreadPoolExecutor(min(device.threads, len(shards)))
        self.latest = [_finished(Result(shard, {})) for shard in shards]

    def submit(self, episodes: int, iterations: int) -> list[Future[Result]]:
        """Queue one call of the program for every shard."""
        bounds = tf.constant(episodes), tf.constant(iterations)

        def call(previous: Future[Result]) -> Result:
            with tf.device(self.device.name):
                return Result(*self.program.advance(previous.result().shard, *bounds))

        pool = self.pool
        self.latest = [pool.submit(call, f) if pool else _finished(call(f)) for f in self.latest]
        return self.latest

    def close(self) -> None:
        if self.pool:
            self.pool.shutdown(wait=False, cancel_futures=True)


def _finished(result: Any) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_result(result)
    return future
