"""XLA's on-disk cache of compiled programs, made safe to leave on.

TensorFlow keys it on the program alone and stops on any entry that it cannot read. So the folder
is named for everything else that matters, and entries are checked against a sum before it starts.
"""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from contextlib import suppress
from importlib import metadata
from pathlib import Path

import platformdirs
from numpy._core._multiarray_umath import __cpu_features__  # type: ignore[import-not-found]

_FLAG = "--tf_xla_persistent_cache_directory="
_MAX_ENTRIES = 64
_MIN_FREE_BYTES = 500 * 2**20
_GRACE_SECONDS = 60  # another process may be about to sign its new entry

_folder: Path | None = None


def enable(xla_flags: str) -> None:
    """Call before TensorFlow starts. Where the cache cannot work, runs go without."""
    global _folder
    root = os.environ.get("LIO_CACHE_DIR", platformdirs.user_cache_dir("lio"))
    inherited = os.environ.get("TF_XLA_FLAGS", "")
    if not root or _folder is not None:
        return
    eager = sys.modules.get("tensorflow.python.eager.context")
    if eager and eager.context()._initialized:
        warnings.warn(
            "the compile cache is off, because TensorFlow was in use before lio's first run; "
            "call lio.prepare() right after `import lio` to have it",
            stacklevel=4,
        )
        return
    with suppress(OSError, metadata.PackageNotFoundError):
        context = (
            metadata.version("tensorflow"),
            platform.machine(),
            __cpu_features__,
            xla_flags,
            _gpu_models(),
        )
        folder = Path(root, hashlib.sha256(repr(context).encode()).hexdigest()[:16]).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        if shutil.disk_usage(folder).free > _MIN_FREE_BYTES:
            _drop_damaged_and_old(folder)
            _folder = folder
            escaped = str(folder).replace("\\", "\\\\").replace('"', '\\"')
            os.environ["TF_XLA_FLAGS"] = f'{inherited} {_FLAG}"{escaped}"'


def _gpu_models() -> tuple[bytes, str | None]:
    """TensorFlow cannot be asked, because it reads the cache's folder when it starts."""
    command = ["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"]
    with suppress(OSError, subprocess.SubprocessError):
        models = subprocess.run(
            command, capture_output=True, timeout=10, check=True
        ).stdout.splitlines()
        # Among unlike GPUs it matters which are used.
        return b"".join(sorted(set(models))), os.environ.get("CUDA_VISIBLE_DEVICES") if len(
            set(models)
        ) > 1 else None
    return b"", None


def sign_new_entries() -> None:
    with suppress(OSError):
        for entry in _folder.glob("*.pb") if _folder else []:
            if not entry.with_suffix(".sum").exists():
                entry.with_suffix(".sum").write_bytes(_checksum(entry))


def _drop_damaged_and_old(folder: Path) -> None:
    entries = sorted(folder.glob("*.pb"), key=lambda entry: -entry.stat().st_mtime)
    for rank, entry in enumerate(entries):
        signature = entry.with_suffix(".sum")
        if signature.exists():
            sound = signature.read_bytes() == _checksum(entry)
        else:
            sound = time.time() - entry.stat().st_mtime < _GRACE_SECONDS
        if not sound or rank >= _MAX_ENTRIES:
            entry.unlink(missing_ok=True)
            signature.unlink(missing_ok=True)


def _checksum(entry: Path) -> bytes:
    return hashlib.sha256(entry.read_bytes()).digest()
