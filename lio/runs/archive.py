"""A zip of the code as it stands. Runs keep one, and the jobs of a sweep run from one."""

import importlib.util
import io
import itertools
import re
import warnings
import zipfile
from collections.abc import Sequence
from pathlib import Path

from lio.config.settings import Config
from lio.runs.sources import Files, is_source, strings_of, user_files

NAME = "source.zip"
_MOST_FILES = 10_000  # of one folder
RUN_DATA_BYTES, SWEEP_DATA_BYTES = 10 * 2**20, 500 * 2**20


def source_archive(configs: Sequence[Config], data_bytes: int) -> bytes:
    """Zip this package, edits included, and the factories' modules with up to so much data."""
    modules = _with_later_imports(user_files(configs))
    data = _data_files(modules, [text for config in configs for text in strings_of(config)])
    files, left_out = _package_files() | modules, []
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


def _with_later_imports(modules: Files) -> Files:
    """Add the user's modules and packages that these import, which Python may not have loaded."""
    found, waiting = dict(modules), list(modules)
    while waiting:
        name = Path(waiting.pop())
        path = found[name.as_posix()]
        root, text = path.parents[len(name.parts) - 1], path.read_text("utf-8", "replace")
        imported = re.findall(r"(?m)^\s*(?:from|import) +(\w+)", text)
        for top in {*imported, *name.parts[:-1][:1]} - {"lio"}:
            package = itertools.islice((root / top).rglob("*.py"), _MOST_FILES)
            for file in [root / f"{top}.py", *package]:
                own = file.relative_to(root).as_posix()
                if own not in found and is_source(own) and file.is_file():
                    found[own] = file
                    waiting.append(own)
    return found


def _package_files() -> Files:
    files = {}
    for package in ("lio", "lio.alg", "lio.env", "lio.plot"):  # a walk passes a checkout's links by
        spec = importlib.util.find_spec(package)
        root = Path((spec and spec.origin) or "").parent
        for path in (path for kind in ("py", "pyi", "yaml") for path in root.rglob(f"*.{kind}")):
            if is_source(name := path.relative_to(root).as_posix()):
                files[f"{package.replace('.', '/')}/{name}"] = path
    return files


def _data_files(modules: Files, settings: list[str]) -> Files:
    """Return the files and folders that the modules or the settings name, and packages' own data.

    Paths count from a module's folder, and from the current one.
    """
    files = {}
    for name, module in modules.items():
        named = re.findall(r"""["']([^"'\n]+)(?=["'])""", module.read_text("utf-8", "replace"))
        if "/" in name:
            named += [path.name for path in module.parent.iterdir() if path.is_file()]
        for home, folder in [(Path(), Path.cwd()), (Path(name).parent, module.parent)]:
            for path in (path for text in {*named, *settings} for path in _under(folder, text)):
                files[(home / path.relative_to(folder)).as_posix()] = path
    return files


def _under(folder: Path, text: str) -> list[Path]:
    """Return the data files that `text` names inside `folder`. Hidden ones and runs are no data."""
    try:
        named = folder / text
        if not Path(text).parts or Path(text).is_absolute() or ".." in Path(text).parts:
            return []
        paths = list(itertools.islice(named.rglob("*"), _MOST_FILES)) if named.is_dir() else [named]
        if any(path.name in ("run.json", "sweep.json", ".lock") for path in paths):
            return []
        return [path for path in paths if path.is_file() and _is_data(path.relative_to(folder))]
    except (OSError, ValueError):  # it is text, and no path
        return []


def _is_data(path: Path) -> bool:
    is_hidden = any(part.startswith((".", "#")) for part in path.parts) or path.name.endswith("~")
    return not is_hidden and path.suffix not in (".py", ".pyc", ".ipynb")
