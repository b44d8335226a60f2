import gc
import os
import tempfile
from pathlib import Path

import pytest

# One compile cache for the whole test run, workers and subprocesses included, and not the user's.
_CACHE = tempfile.TemporaryDirectory(prefix="lio-tests-")
os.environ.setdefault("LIO_CACHE_DIR", _CACHE.name)


def pytest_addoption(parser):
    parser.addoption("--device", choices=["cpu", "gpu"], default="cpu", help="for reference tests")
    parser.addoption(
        "--reference-dir",
        type=Path,
        default=Path(__file__).parent / "data",
        help="a folder of recordings, laid out like tests/data",
    )


def pytest_configure(config):
    if config.getoption("device") == "cpu":  # subprocesses would take a GPU, and round otherwise
        os.environ["CUDA_VISIBLE_DEVICES"] = ""
    from lio import InputError
    from lio.compute import runtime
    from lio.config.settings import RunSettings

    try:
        config.device = runtime.start(RunSettings(device=config.getoption("device")))
    except InputError as error:
        raise pytest.UsageError(str(error)) from None


def pytest_report_header(config):
    return f"device: {config.device.description}"


def pytest_generate_tests(metafunc):
    for kind in ("gradients", "transitions", "field"):
        if f"{kind}_file" in metafunc.fixturenames:
            folder = metafunc.config.getoption("reference_dir")
            if not list(folder.glob("*/*.npz")):
                raise pytest.UsageError(
                    f"{folder} has no .npz in gradients/, transitions/ or field/"
                )
            files = sorted(folder.glob(f"{kind}/*.npz"))
            metafunc.parametrize(f"{kind}_file", files, ids=[file.stem for file in files])


@pytest.fixture
def on_device(request):
    import tensorflow as tf

    with tf.device(request.config.device.name):
        yield


@pytest.fixture(autouse=True, scope="module")
def _collect_less():
    """Traced graphs are millions of lasting objects, which each full collection would scan."""
    gc.collect()  # or the last module's graphs would be frozen too
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True, scope="session")
def _shared_programs():
    """Runs of one matrix game and built-in method share a traced and compiled program."""
    from lio.env.matrix.repeated import MatrixGame
    from lio.training import loop

    build, programs = loop.Program, {}

    def shared(game, method, run, example):
        settings = method.settings
        is_plain = type(game) is MatrixGame and not (settings.factory or settings.seats)
        if not (run.compile and is_plain) or hasattr(method, "drift"):
            return build(game, method, run, example)
        key = repr((game.spec, dict(settings), run.eval_episodes, example.seed.shape))
        if key not in programs:
            programs[key] = build(game, method, run, example)
        return programs[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loop, "Program", shared)
        yield
