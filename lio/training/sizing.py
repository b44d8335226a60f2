"""How many seeds go in a shard, and whether the run fits in memory."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import tensorflow as tf

from lio.alg.method import Method
from lio.compute.memory import PROCESS_BYTES, TooLarge, memory_limit
from lio.compute.runtime import Device
from lio.compute.shards import initializer
from lio.config.settings import Config
from lio.env.game import GameSpec

LESS_MEMORY = (
    "lower run.seeds, run.shard_size, run.eval_episodes, env.max_steps, or the method's numbers "
    "of episodes and its layers' widths, or raise run.eval_every"
)
_COMPILER_BYTES = 2**30  # to trace and compile a program
_JAX_AGENT_BYTES = 2**23  # more of that, because a JAX game is traced agent by agent
_MARGIN = 1.25  # for the allocator, and for what the sums below leave out
_CPU_SHARD = 10
_CPU_ROWS = 6000  # of all agents' steps in a shard's batch; more would not stay in a core's cache
_HOST_COPIES = 64
_HOST_STEPS = 3000  # short episodes need more copies, to spread the cost of each call of the game
_GPU_SHARE = 0.4  # of its memory for one shard; the estimate is rough


def shard_size(config: Config, method: Method, device: Device) -> int:
    """Independent of the thread count, so that results are too."""
    seeds, spec = config.run.seeds, method.spec
    if config.run.shard_size is not None:
        return min(config.run.shard_size, seeds)
    if spec.on_host:  # shards take turns there, so only the number of copies limits them
        episodes = max(config.alg.episodes(spec.max_steps), config.run.eval_episodes)
        most = max(1, _HOST_COPIES // episodes, round(_HOST_STEPS / (episodes * spec.max_steps)))
        shards = math.ceil(seeds / most)
    elif device.is_gpu:
        each = 3 * _state_bytes(initializer(method, 1).structured_outputs)
        fitting = max(1, _GPU_SHARE * device.memory // (each + _working_bytes(config, spec)))
        shards = _rounded_up(seeds / fitting, len(device.names))
    elif len(spec.observation_shape) == 3:  # one seed's weights already fill a core's cache
        shards = seeds
    else:
        rows = spec.n_agents * config.alg.episodes(spec.max_steps) * spec.max_steps
        fitting = min(max(_CPU_ROWS // rows, 1), _CPU_SHARD)
        # Two such large seeds gain less by sharing a call than a last, half-empty shard wastes.
        shards = seeds if fitting == 2 and seeds % 2 else _rounded_up(seeds / fitting, 2)
    return math.ceil(seeds / shards)


def _rounded_up(shards: float, multiple: int) -> int:
    return multiple * math.ceil(shards / multiple)


def needed_bytes(config: Config, spec: GameSpec, device: Device, shard: Any) -> int:
    """`shard` is a traced shard: only its shapes are read."""
    run, size = config.run, shard.seed.shape[0]
    state = _state_bytes(shard)
    at_work = min(device.threads, math.ceil(run.seeds / size)) * size
    at_work *= not device.is_gpu  # there the shard was sized to fit
    # Two chunks are in flight, and a checkpoint makes a copy.
    needed = 4 * run.seeds * state + at_work * (3 * state + _working_bytes(config, spec))
    # The finished metrics are read back as one table.
    needed += run.seeds * (run.iterations // run.eval_every) * (12 + 10 * spec.n_agents) * 16
    in_jax = _JAX_AGENT_BYTES * spec.n_agents * (spec.own_terms and not spec.on_host)
    return int(PROCESS_BYTES + _COMPILER_BYTES + in_jax + _MARGIN * needed)


def refuse_if_too_large(config: Config, spec: GameSpec, device: Device, shard: Any) -> None:
    if (needed := needed_bytes(config, spec, device, shard)) > (limit := memory_limit()):
        raise TooLarge(
            f"this run needs about {needed / 2**30:,.1f} GiB of memory, and there are "
            f"{limit / 2**30:,.1f}; {LESS_MEMORY}",
            needed,
        )


@contextmanager
def naming_memory() -> Iterator[None]:
    """Say which settings to lower, if memory runs out in spite of the estimate."""
    try:
        yield
    except (tf.errors.ResourceExhaustedError, MemoryError) as error:
        cause = str(getattr(error, "message", error)).partition("\n")[0]
        raise OSError(f"out of memory or disk ({cause}); {LESS_MEMORY}") from error


def _state_bytes(shard: Any) -> int:
    """Of one replica."""
    return sum(math.prod(x.shape[1:]) * x.dtype.size for x in tf.nest.flatten(shard))


def _working_bytes(config: Config, spec: GameSpec) -> int:
    """A rough size of one replica's trajectories, activations and their gradients."""
    recorded = math.prod(spec.observation_shape) + spec.n_agents + 2 * max(spec.n_actions) + 16
    recorded += 2 * max(spec.step_noise, spec.reset_noise) // spec.n_agents
    episodes, hidden, tables = config.alg.learning_size(spec.n_agents, spec.max_steps)
    patches = 9 * math.prod(spec.observation_shape) * (len(spec.observation_shape) == 3)
    pairs = tables * spec.n_agents * max(spec.n_actions)
    learning = episodes * (6 * recorded + 4 * hidden + 2 * patches + pairs)
    evaluating = config.run.eval_episodes * (3 * recorded + hidden // 2 + patches + pairs // 2)
    evaluating *= max(1, len(spec.probes) * spec.n_agents)
    return int(4 * spec.n_agents * (spec.max_steps + 1) * max(learning, evaluating))
