"""A zip of the code as it stands. Runs keep one, and the jobs of a sweep run from one."""

import importlib.util
import io
import re
import warnings
import zipfile
from collections.abc import Sequence
from pathlib import Path

from lio.config.settings import Config
from lio.runs.sources import Files, files_of

NAME = "source.zip"
RUN_DATA_BYTES, SWEEP_DATA_BYTES = 10 * 2**20, 500 * 2**20


def source_archive(configs: Sequence[Config], data_bytes: int) -> bytes:
    """Zip this package, edits included, and the factories' modules with up to so much data."""
    own = {
        name: x for name, x in files_of(configs).items() if not (Path(name).anchor or ".." in name)
    }
    data = {name: x for name, x in own.items() if x.suffix != ".py"}
    files, left_out = _package_files() | {k: x for k, x in own.items() if k not in data}, []
    for name, path in sorted(data.items(), key=lambda each: each[1].stat().st_size):
        if (data_bytes := data_bytes - path.stat().st_size) >= 0:
            files[name] = path
        else:
            left_out.append(name)
    if left_out:
        warnings.warn(
            f"the copy of the source leaves out large data, such as {left_out[-1]}", stacklevel=2
        )

    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zipped:
        for name, path in files.items():
            zipped.write(path, name)
    return archive.getvalue()


def _package_files() -> Files:
    files = {}
    for package in ("lio", "lio.alg", "lio.env", "lio.plot"):  # a walk passes a checkout's links by
        spec = importlib.util.find_spec(package)
        root = Path((spec and spec.origin) or "").parent
        for path in (
            path for kind in ("py", "pyi", "yaml", "json") for path in root.rglob(f"*.{kind}")
        ):
            name = path.relative_to(root).as_posix()
            if re.fullmatch(r"[\w/]+\.\w+", name):  # and not an editor's backup
                files[f"{package.replace('.', '/')}/{name}"] = path
    return files
