"""Time the compiled training program on a host that has JAX and no TensorFlow.

python benchmarks/stablehlo.py export FOLDER PRESET SEEDS [section.key=value ...]   # needs lio
python benchmarks/stablehlo.py run FOLDER [ITERATIONS]                              # needs only jax

`run` first checks a few iterations against TensorFlow's results on the CPU. To keep the folder
small, the seeds repeat the first two's initial weights; each has its own noise.
"""

import gzip
import json
import sys
import time
from pathlib import Path

import numpy as np

DISTINCT, CHECKED_ITERATIONS, CHECKED_ENTRIES, TOLERANCE = 2, 3, 4096, 1e-3


def widened(arrays: list[np.ndarray], seeds: int) -> list[np.ndarray]:
    """A shard's arrays, of which the first is `seed`, for more seeds."""
    rows = np.arange(seeds, dtype=np.int32)
    return [arrays[0][0] + rows, *(array[rows % len(array)] for array in arrays[1:])]


def sample(array: np.ndarray) -> np.ndarray:
    """Evenly spread entries of each seed's part."""
    rows = np.reshape(array, [len(array), -1])
    return rows[:, :: rows.shape[1] // CHECKED_ENTRIES + 1]


def export(folder: Path, preset: str, seeds: int, settings: list[str]) -> None:
    from lio.compute import runtime
    from lio.config.resolve import resolve

    config = resolve(preset, [*settings, "run.device=cpu"])
    runtime.start(config.run)
    import tensorflow as tf

    from lio.alg.core.tensors import named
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
    bounds = tf.constant(config.run.eval_episodes), tf.constant(CHECKED_ITERATIONS)
    expected = small.advance(few, *bounds)

    inputs = [x.numpy() for x in tf.nest.flatten(few)]
    shard = tf.nest.pack_sequence_as(few, list(map(tf.constant, widened(inputs, seeds))))
    whole = Program(game, method, config.run, shard)
    chunk = tf.function(whole.chunk, jit_compile=True, autograph=False)
    captured = chunk.get_concrete_function(shard, *bounds).captured_inputs

    folder.mkdir(parents=True, exist_ok=True)
    text = chunk.experimental_get_compiler_ir(shard, *bounds)(stage="stablehlo")
    (folder / "program.mlir.gz").write_bytes(gzip.compress(text.encode()))
    np.savez_compressed(folder / "shard.npz", *inputs)
    np.savez_compressed(folder / "captured.npz", *captured)
    np.savez_compressed(
        folder / "expected.npz", **{k: sample(x.numpy()) for k, x in named(expected)}
    )
    about = {"preset": preset, "seeds": seeds, "run": config.run.model_dump()}
    (folder / "about.json").write_text(json.dumps(about))


def run(folder: Path, iterations: int | None) -> None:
    import jax
    from jax.extend import backend
    from jaxlib import xla_client

    jax.config.update("jax_enable_x64", True)  # or the arguments would be narrowed
    about, device = json.loads((folder / "about.json").read_text()), jax.devices()[0]
    seeds, settings = about["seeds"], about["run"]
    began = time.perf_counter()
    program = backend.get_backend().compile_and_load(
        gzip.decompress((folder / "program.mlir.gz").read_bytes()).decode(),
        xla_client.DeviceList((device,)),
    )
    print(f"{about['preset']}, {seeds:,} seeds, through jaxlib on {device.device_kind}")
    print(f"compiled in {time.perf_counter() - began:.1f} s")

    def load(name: str) -> dict[str, np.ndarray]:
        return dict(np.load(folder / f"{name}.npz"))

    shard = jax.device_put(widened(list(load("shard").values()), seeds), device)
    captured = list(load("captured").values())

    def advance(shard: list, episodes: int, iterations: int) -> list:
        rest = jax.device_put([np.int32(episodes), np.int32(iterations), *captured], device)
        return jax.block_until_ready(program.execute([*shard, *rest]))

    results = advance(shard, settings["eval_episodes"], CHECKED_ITERATIONS)
    errors = {}
    for (name, wanted), found in zip(load("expected").items(), results, strict=True):
        found, known = sample(np.asarray(found[: len(wanted)])), np.isfinite(wanted)
        scale = max(np.abs(wanted[known]).max(initial=0), 1e-6)
        errors[name] = (
            np.nan_to_num(np.abs(found - wanted)[known].max(initial=0), nan=np.inf) / scale
        )
    worst = max(errors, key=errors.__getitem__)
    print(
        f"largest difference from TensorFlow: {errors[worst]:.1e} of the largest entry, in {worst}"
    )

    iterations, began = iterations or settings["iterations"], time.perf_counter()
    for start in range(0, iterations, settings["eval_every"]):
        length = min(settings["eval_every"], iterations - start)
        shard = advance(shard, settings["eval_episodes"] * (start > 0), length)[: len(shard)]
    seconds = time.perf_counter() - began
    figures = dict(zip(errors, advance(shard, settings["eval_episodes"], 0), strict=True))
    print(f"{iterations:,} iterations in {seconds:.1f} s, evaluations included")
    print(f"{1e6 * seconds / iterations / seeds:.3g} µs per seed-iteration")
    returns = np.asarray(figures["1/collective_return"])
    print(f"collective return: mean {np.nanmean(returns):.2f}, median {np.nanmedian(returns):.2f}")
    print("the first seeds:", *(f"{x:.4g}" for x in returns[:DISTINCT]))
    if errors[worst] > TOLERANCE:
        sys.exit(f"the difference from TensorFlow is above {TOLERANCE}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["export", folder, preset, seeds, *settings] if seeds.isdecimal() and int(seeds):
            export(Path(folder), preset, int(seeds), settings)
        case ["run", folder, *length] if len(length) < 2 and all(map(str.isdecimal, length)):
            run(Path(folder), int(length[0]) if length else None)
        case _:
            sys.exit(__doc__)
