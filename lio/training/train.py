"""`lio.train`: from a config to a finished run folder."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from lio.compute import runtime
from lio.config.resolve import Overrides, Source, resolve
from lio.config.settings import Config
from lio.errors import InputError
from lio.runs.folder import RunFolder, claim, default_path, saved_config
from lio.runs.run import Run
from lio.training.callback import Callback
from lio.training.interrupts import interrupts_kept
from lio.training.length import with_length
from lio.training.progress import Progress
from lio.training.replicas import Variants


@interrupts_kept()
def train(
    config: Source | None = None,
    overrides: Overrides = (),
    *,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    force: bool = False,
    method: Any = None,
    game: Any = None,
    callback: Callback | None = None,
) -> Run:
    """Train every seed, as `lio train` does.

    `config` is a preset, a YAML file, or a dict laid out like one. `overrides` is
    `["run.seeds=5"]` or `{"run.seeds": 5}`. `method` and `game` are classes, in place of
    `alg.factory` and `env.factory`. A mistake in any of them raises `InputError`.

    `callback` gets each evaluation's rows of metrics.csv as a DataFrame. If it returns True, the
    run is saved as it was at that evaluation and stops, and `resume=True` would go on from there.
    """
    if not (callback is None or callable(callback)):
        raise InputError(f"callback must be a function, not a {type(callback).__name__}")
    if force and not resume:
        raise InputError("--force goes with --resume; a run never overwrites another")
    if config is None:
        if not (resume and out):
            raise InputError("give --config a preset or a file; `lio presets` lists the presets")
        config = saved_config(Path(out))
    runtime.prepare()  # before a user's factory imports TensorFlow
    with runtime.collector_paused():
        settled = with_length(resolve(config, overrides, {"alg": method, "env": game}))

    path = Path(out) if out else default_path(_name(config, settled), settled if resume else None)
    train_into(path, settled, resume, force, callback=callback)
    from lio.plot import curves

    curves([path])
    return Run(path)


def train_into(
    path: Path,
    config: Config,
    resume: bool = True,
    force: bool = False,
    variants: Variants = (),
    callback: Callback | None = None,
) -> None:
    """Train whatever the folder lacks of this run."""
    with claim(path, resume) as folder:
        config = folder.continuation(config, force).completed()
        if not folder.is_finished(config):
            _train_in(folder, config, variants, callback)


def _train_in(
    folder: RunFolder, config: Config, variants: Variants, callback: Callback | None
) -> None:
    run = config.run
    with Progress(run.iterations, live=run.compile) as progress:
        with runtime.collector_paused():
            device = runtime.start(run)
            progress.say(
                f"{config.alg.name} on {config.env.name}: {run.seeds} seed{'s' * (run.seeds > 1)}"
                f" of {run.iterations:,} iterations on {device.description}, into {folder.path}"
            )
            progress.waiting("compiling" if run.compile else "running eagerly")
            import tensorflow as tf

            from lio.training.loop import Training
            from lio.training.sizing import naming_memory

            with naming_memory(), tf.device(runtime.HOST):  # all the shards may not fit on a GPU
                training = Training(config, folder, device, progress, variants, callback)
        with naming_memory():
            training.train()


def _name(source: Source, config: Config) -> str:
    if isinstance(source, Mapping):
        name = str(source.get("base", config.env.name))
    else:
        name = Path(source).stem if Path(source).is_file() else str(source)
    return f"{name}_{config.alg.name}" if "alg" in config.factories else name
