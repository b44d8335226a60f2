"""How much memory this process may use: the machine's, or less under any limit."""

import os
from contextlib import suppress
from pathlib import Path

import psutil

from lio.errors import InputError

PROCESS_BYTES = 2**30  # TensorFlow itself
ALLOWANCE = "LIO_MEMORY_BYTES"  # of a job, beside which others run
_PROGRAM_MAPPINGS = 4000  # twice those of lio_wages on the five-agent Cleanup


class TooLarge(InputError):
    """A run does not fit in memory."""

    def __init__(self, message: str, needed: int) -> None:
        super().__init__(message)
        self.needed = needed  # bytes


def memory_limit(root: Path = Path("/")) -> int:
    """Return bytes. `root` is where /proc and /sys are found."""
    whole = min([psutil.virtual_memory().total, *_cgroup_limits(root), *_slurm_limits()])
    return min(whole, int(os.environ.get(ALLOWANCE, whole)), *_address_limits())


def refuse_if_out_of_mappings(root: Path = Path("/")) -> None:
    """TensorFlow never frees a compiled program, and aborts once Linux will map no more code."""
    try:
        limit = int((root / "proc/sys/vm/max_map_count").read_text())
        used = (root / "proc/self/maps").read_bytes().count(b"\n")
    except OSError:  # this is not Linux
        return
    if used > limit - _PROGRAM_MAPPINGS:
        raise OSError(
            f"this process has compiled all the programs that it can hold (vm.max_map_count is "
            f"{limit:,}); start Python again, or use lio.sweep or lio.study for many runs"
        )


def _address_limits() -> list[int]:
    """`ulimit -v` also counts what is mapped and never used, such as each thread's heap."""
    if not hasattr(psutil, "RLIMIT_AS"):
        return []
    (limit, _), used = psutil.Process().rlimit(psutil.RLIMIT_AS), psutil.Process().memory_info()
    return [] if limit == psutil.RLIM_INFINITY else [max(limit - (used.vms - used.rss), 0)]


def _cgroup_limits(root: Path) -> list[int]:
    """The limit may stand on this process's group or on any above it, in either version's file."""
    groups, limits = {Path()}, []
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or "memory" in controllers.split(","):
                groups |= {Path(name.lstrip("/")), *Path(name.lstrip("/")).parents}
    for group in groups:
        for file in (group / "memory.max", "memory" / group / "memory.limit_in_bytes"):
            with suppress(OSError, ValueError):  # there is none, or it says "max"
                limits.append(int((root / "sys/fs/cgroup" / file).read_text()))
    return limits


def _slurm_limits() -> list[int]:
    def number(name: str) -> int:
        text = os.environ.get(f"SLURM_{name}", "")
        return int(text) if text.isdecimal() else 0

    megabytes = number("MEM_PER_NODE"), number("MEM_PER_CPU") * number("CPUS_ON_NODE")
    return [2**20 * each for each in megabytes if each]  # 0 asks for the whole node
