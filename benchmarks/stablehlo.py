"""Time the compiled training program on a host that has JAX and no TensorFlow.

python benchmarks/stablehlo.py export FOLDER PRESET SEEDS [section.key=value ...]   # needs lio
python benchmarks/stablehlo.py run FOLDER [ITERATIONS]                              # needs only jax

`run` first checks one update against TensorFlow's on the CPU, from the same state and episodes.
Whole iterations cannot be compared: a rounding difference soon changes an action, and then all.
To keep the folder small, the seeds repeat the first two's initial weights; each has its own noise.
"""

import gzip
import json
import sys
import time
from pathlib import Path

import numpy as np

DISTINCT, CHECKED_ENTRIES = 2, 16384
WARM_ITERATIONS = 5  # Adam's first step is the gradient's sign, which rounding can turn
TOLERANCE = 0.02  # of an array's change; one unit of one row may fall on the other side of zero
ROUNDING = 1e-4  # of an array's size: a smaller change is counted as that large


def widened(arrays: list[np.ndarray], seeds: int) -> list[np.ndarray]:
    """A shard's arrays, of which the first is `seed`, for more seeds."""
    rows = np.arange(seeds, dtype=np.int32)
    return [arrays[0][0] + rows, *(array[rows % len(array)] for array in arrays[1:])]


def sample(array: np.ndarray) -> np.ndarray:
    """Evenly spread entries."""
    return np.ravel(array)[:: np.size(array) // CHECKED_ENTRIES + 1].astype(float)


def save_program(path: Path, function, *arguments) -> None:
    """Write the program, and the tensors that it takes after its arguments."""
    import tensorflow as tf

    compiled = tf.function(function, jit_compile=True, autograph=False)
    text = compiled.experimental_get_compiler_ir(*arguments)(stage="stablehlo")
    path.with_suffix(".mlir.gz").write_bytes(gzip.compress(text.encode()))
    captured = compiled.get_concrete_function(*arguments).captured_inputs
    np.savez_compressed(path.with_suffix(".npz"), *captured)


def export_update(folder: Path, game, method, shard) -> None:
    """Record one iteration's episodes, and write the update that learns from them."""
    import tensorflow as tf

    from lio.alg.core.hyper import Hyper, exploration_rate
    from lio.alg.core.noise import TRAINING, Stream
    from lio.alg.core.rollout import rollout
    from lio.alg.core.tensors import named, tree_map

    @tf.function(jit_compile=True, autograph=False)
    def record(state, numbers, iteration, seed):
        hyper, batches = Hyper(numbers, iteration), []

        def play(weights):
            stream = Stream(seed, iteration, TRAINING + len(batches))
            episodes = method.settings.episodes(game.spec.max_steps)
            batches.append(
                rollout(game, method, weights, exploration_rate(hyper), stream, episodes)
            )
            return batches[-1]

        return method.update(state, play(method.weights(state, hyper)), play, hyper)[0], batches

    def update(state, numbers, iteration, batches):
        later = iter(batches[1:])
        state, _ = method.update(
            state, batches[0], lambda _: next(later), Hyper(numbers, iteration)
        )
        return tree_map(tf.identity, state)

    given = shard.method, shard.numbers, shard.iteration
    expected, batches = record(*given, shard.seed)
    save_program(folder / "update", update, *given, batches)
    np.savez_compressed(folder / "given.npz", *tf.nest.flatten((*given, batches)))
    np.savez_compressed(folder / "expected.npz", **{k: sample(x) for k, x in named(expected)})


def export(folder: Path, preset: str, seeds: int, settings: list[str]) -> None:
    from lio.compute import runtime
    from lio.config.resolve import resolve

    config = resolve(preset, [*settings, "run.device=cpu"])
    runtime.start(config.run)
    import tensorflow as tf

    from lio.alg.core.tensors import named, tree_map
    from lio.alg.nets import one_hot
    from lio.assembly import build
    from lio.compute.shards import initializer
    from lio.training.program import Program

    one_hot.rows_are_faster = lambda: False  # the program is for a GPU
    game, method = build(config)
    if game.spec.on_host or config.alg.seats:
        sys.exit("this exports neither a game in Python nor seated agents")
    distinct = min(DISTINCT, seeds)
    few = initializer(method, distinct)(config.run.first_seed + tf.range(distinct))
    small = Program(game, method, config.run, few)
    few = small.started(few)
    bounds = tf.constant(0), tf.constant(WARM_ITERATIONS)
    folder.mkdir(parents=True, exist_ok=True)
    export_update(folder, game, method, tree_map(lambda x: x[:1], small.advance(few, *bounds)[0]))

    inputs = [x.numpy() for x in tf.nest.flatten(few)]
    shard = tf.nest.pack_sequence_as(few, list(map(tf.constant, widened(inputs, seeds))))
    save_program(folder / "chunk", Program(game, method, config.run, shard).chunk, shard, *bounds)
    np.savez_compressed(folder / "shard.npz", *inputs)
    outputs = [name for name, _ in named(small.advance(few, bounds[0], bounds[0]))]
    about = {"preset": preset, "seeds": seeds, "run": config.run.model_dump(), "outputs": outputs}
    (folder / "about.json").write_text(json.dumps(about))


def arrays(path: Path) -> list[np.ndarray]:
    return list(np.load(path.with_suffix(".npz")).values())


def load_program(path: Path):
    """Compile a saved program for JAX's first device. It takes and returns lists of arrays."""
    import jax
    from jax.extend import backend
    from jaxlib import xla_client

    jax.config.update("jax_enable_x64", True)  # or the arguments would be narrowed
    device, began = jax.devices()[0], time.perf_counter()
    text = gzip.decompress(path.with_suffix(".mlir.gz").read_bytes()).decode()
    program = backend.get_backend().compile_and_load(text, xla_client.DeviceList((device,)))
    print(f"{path.name}: compiled for {device.device_kind} in {time.perf_counter() - began:.1f} s")
    captured = arrays(path)
    return lambda x: jax.block_until_ready(program.execute(jax.device_put([*x, *captured], device)))


def check(folder: Path) -> None:
    """Compare the change that the update makes to each array of the state."""
    given, errors = arrays(folder / "given"), {}
    results = load_program(folder / "update")(given)
    expected = np.load(folder / "expected.npz").items()
    for (name, wanted), found, before in zip(expected, results, given, strict=False):
        known = np.isfinite(wanted) & np.isfinite(sample(before))
        wanted, found, before = wanted[known], sample(found)[known], sample(before)[known]
        change = max(np.linalg.norm(wanted - before), ROUNDING * np.linalg.norm(wanted), 1e-12)
        errors[name] = np.nan_to_num(np.linalg.norm(found - wanted) / change, nan=np.inf)
    worst = max(errors, key=errors.__getitem__)
    print(f"largest difference from TensorFlow: {errors[worst]:.1e} of the change, in {worst}")
    if errors[worst] > TOLERANCE:
        sys.exit(f"that is above {TOLERANCE}")


def run(folder: Path, iterations: int | None) -> None:
    about = json.loads((folder / "about.json").read_text())
    seeds, settings = about["seeds"], about["run"]
    print(f"{about['preset']}, {seeds:,} seeds, through jaxlib")
    check(folder)
    chunk = load_program(folder / "chunk")

    def advance(shard: list, episodes: int, iterations: int) -> list:
        return chunk([*shard, np.int32(episodes), np.int32(iterations)])

    shard = widened(arrays(folder / "shard"), seeds)
    shard = advance(shard, 0, 0)[: len(shard)]  # it is now on the device
    iterations, began = iterations or settings["iterations"], time.perf_counter()
    for start in range(0, iterations, settings["eval_every"]):
        length = min(settings["eval_every"], iterations - start)
        shard = advance(shard, settings["eval_episodes"] * (start > 0), length)[: len(shard)]
    seconds = time.perf_counter() - began
    last = dict(zip(about["outputs"], advance(shard, settings["eval_episodes"], 0), strict=True))
    returns, steps = np.asarray(last["1/collective_return"]), np.sum(last["0/env_steps"])
    print(f"{iterations:,} iterations in {seconds:.1f} s, evaluations included")
    print(f"{1e6 * seconds / iterations / seeds:.3g} µs per seed-iteration")
    print(f"{steps / seconds:,.0f} real game steps a second")
    print(f"collective return: mean {np.nanmean(returns):.2f}, median {np.nanmedian(returns):.2f}")
    print("the first seeds:", *(f"{x:.4g}" for x in returns[:DISTINCT]))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["export", folder, preset, seeds, *settings] if seeds.isdecimal() and int(seeds):
            export(Path(folder), preset, int(seeds), settings)
        case ["run", folder, *length] if len(length) < 2 and all(map(str.isdecimal, length)):
            run(Path(folder), int(length[0]) if length else None)
        case _:
            sys.exit(__doc__)
