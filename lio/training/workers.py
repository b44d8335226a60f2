"""Threads that take shards from their device's queue and call the program on them."""

import math
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.tensors import tree_map
from lio.alg.method import Metrics
from lio.compute.runtime import HOST, Device
from lio.compute.shards import Shard
from lio.training.program import FAULTS, Program


class Result(NamedTuple):
    shard: Shard
    figures: Metrics


class Workers:
    """A shard's next chunk waits only for that shard, so no thread idles at a chunk's end."""

    def __init__(self, program: Program, shards: list[Shard], device: Device, inline: bool) -> None:
        """With `inline`, everything runs on the calling thread, where a debugger can stop it."""
        self.program, self.names = program, device.names
        threads = max(1, device.threads // len(self.names))
        self.pools = [] if inline else [ThreadPoolExecutor(threads) for _ in self.names]
        self.turns = math.ceil(len(shards) / max(1, threads * len(self.pools)))  # on one thread
        self.latest = [_finished(Result(shard, {})) for shard in shards]

    def submit(self, episodes: int, iterations: int) -> list[Future[Result]]:
        """Queue one call of the program for every shard."""
        bounds = tf.constant(episodes), tf.constant(iterations)

        def call(name: str, previous: Future[Result]) -> Result:
            with tf.device(name):
                result = Result(*self.program.advance(previous.result().shard, *bounds))
            self.program.game.name_faults(result.figures.pop(FAULTS).numpy().sum(axis=0))
            if len(self.latest) <= len(self.names) or name == HOST:
                return result
            with tf.device(HOST):  # shards take turns on this device, so each makes room
                return tree_map(tf.identity, result)

        def queued(index: int, previous: Future[Result]) -> Future[Result]:
            place = index % len(self.names)
            if not self.pools:
                return _finished(call(self.names[place], previous))
            return self.pools[place].submit(call, self.names[place], previous)

        self.latest = [queued(*each) for each in enumerate(self.latest)]
        return self.latest

    def close(self) -> None:
        for pool in self.pools:
            pool.shutdown(wait=False, cancel_futures=True)


def _finished(result: Any) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_result(result)
    return future
