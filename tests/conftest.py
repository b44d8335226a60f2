import os
import tempfile
from pathlib import Path

import pytest

# One compile cache for the whole test run, subprocesses included, and none of the user's.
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
