"""One writer for each folder, by a lock that does not outlive its process."""

import errno
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, SoftFileLease

LOCK = ".lock"
LEASE_SECONDS = 30.0
_NO_FLOCK = (errno.ENOSYS, errno.ENOLCK, errno.EOPNOTSUPP)


@contextmanager
def locked(folder: Path, timeout: float) -> Iterator[Callable[[], bool]]:
    """Hold the folder, or raise `filelock.Timeout`. Yield a test of whether it is still held.

    The system drops its own lock when the process dies. Where the file system has no such locks,
    the holder renews a lease instead, and another process takes it over once it has expired.
    """
    lock: BaseFileLock = FileLock(folder / LOCK, fallback_to_soft=False)
    try:
        lock.acquire(timeout)
    except OSError as error:
        if error.errno not in _NO_FLOCK:
            raise
        (folder / LOCK).unlink(missing_ok=True)
        lock = SoftFileLease(folder / f"{LOCK}-lease", lease_duration=LEASE_SECONDS)
        lock.acquire(timeout + 1.5 * LEASE_SECONDS)
    try:
        yield lambda: not (isinstance(lock, SoftFileLease) and lock.compromise)
    finally:
        with suppress(OSError):  # on Windows, releasing removes it
            (folder / LOCK).unlink()
        lock.release()
