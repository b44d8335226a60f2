"""Setting TensorFlow up: flags, device and threads."""

import functools
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple
from unittest import mock

from lio.compute import compile_cache
from lio.config.settings import RunSettings
from lio.errors import InputError, refuse_other_backend

_XLA_FLAGS = " ".join(
    [
        # YNNPACK's reductions cost more than they save on tensors this small.
        "--xla_cpu_experimental_ynn_fusion_type=-reduce",
        "--xla_cpu_prefer_vector_width=512",  # a processor without AVX-512 ignores it
        # Sums by atomic operations and kernels picked by timing would differ from run to run.
        "--xla_gpu_deterministic_ops=true",
    ]
)
HOST = "/device:CPU:0"


class Device(NamedTuple):
    names: tuple[str, ...]  # for tf.device: every one of the chosen kind
    description: str
    threads: int  # on all of them together
    memory: int = 0  # bytes on the smallest GPU

    @property
    def name(self) -> str:
        return self.names[0]

    @property
    def is_gpu(self) -> bool:
        return "GPU" in self.name


@functools.cache
def prepare() -> None:
    """Set what TensorFlow reads when it starts."""
    keras = sys.modules.get("keras")
    refuse_other_backend(
        keras.backend.backend() if keras else os.environ["KERAS_BACKEND"] or "tensorflow"
    )
    compile_cache.enable(_xla_flags())


def _xla_flags() -> str:
    """The user's own flags come last, and win."""
    return f"{_XLA_FLAGS} {os.environ.get('XLA_FLAGS', '')}"


@functools.cache
def start_compiler() -> None:
    """XLA reads its flags once, when it first compiles, so they are set for only that long.

    Another XLA, such as an older jaxlib's, ends the process if it meets a flag that it lacks.
    """
    import tensorflow as tf

    with mock.patch.dict(os.environ, XLA_FLAGS=_xla_flags()):
        tf.function(tf.negative, jit_compile=True, autograph=False)(tf.ones([]))


@contextmanager
def collector_paused() -> Iterator[None]:
    """Importing and tracing make millions of lasting objects; scanning them wastes seconds."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def limit_gpu_memory(share: float) -> None:
    """Keep to this share of each GPU's memory. Call it before `start`."""
    from tensorflow.python.eager import context  # the public limit needs a size, which is unknown

    config = context.context().config
    config.gpu_options.Clear()
    config.gpu_options.per_process_gpu_memory_fraction = share
    context.context()._config = config


def share_gpus() -> None:
    """Let TensorFlow take GPU memory as it needs it, unless the user has divided that memory."""
    import tensorflow as tf

    gpus = tf.config.get_visible_devices("GPU")
    if not any(map(tf.config.get_logical_device_configuration, gpus)):
        with suppress(RuntimeError):  # TensorFlow fixes this at its first operation
            for gpu in gpus:
                tf.config.experimental.set_memory_growth(gpu, True)


def start(run: RunSettings) -> Device:
    prepare()
    import tensorflow as tf

    threads = run.threads or usable_cores()
    if run.device == "cpu":
        with suppress(RuntimeError):  # they are in use already
            tf.config.set_visible_devices([], "GPU")
    gpus = [] if run.device == "cpu" else tf.config.get_visible_devices("GPU")
    if run.device == "gpu" and not gpus:
        raise InputError(
            "run.device is gpu, but TensorFlow sees no GPU; on Linux or in WSL2, install the CUDA "
            "build with `pip install -e '.[gpu]'` and check the driver, or use run.device=cpu. "
            "After a run with run.device=cpu, the GPUs stay hidden until Python starts again"
        )
    tf.config.experimental.enable_tensor_float_32_execution(False)
    share_gpus()
    with suppress(RuntimeError):  # TensorFlow fixes these at its first operation
        tf.config.threading.set_intra_op_parallelism_threads(threads)
        # One waits while a game in Python steps, and that game may itself need another.
        tf.config.threading.set_inter_op_parallelism_threads(max(usable_cores(), 2))
    names = tuple(each.name for each in tf.config.list_logical_devices("GPU" if gpus else "CPU"))
    start_compiler()
    if not gpus:
        return Device(names, f"CPU, {threads} thread{'s' * (threads > 1)}", threads)
    # Nothing public gives a GPU's size. Without the config, this would start the hidden ones too.
    from tensorflow.python.client import device_lib
    from tensorflow.python.eager import context

    listed = device_lib.list_local_devices(context.context().config)
    memory = min(each.memory_limit for each in listed if each.name in names)
    model = tf.config.experimental.get_device_details(gpus[0]).get("device_name", "unknown")
    return Device(names, f"{len(names)} GPU{'s' * (len(names) > 1)} ({model})", len(names), memory)
