"""Recognising the unedited source of an earlier release."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

# These two recorded every file of `alg/` and `env/`, so one digest tells them.
_BY_DIGEST = {"9b819f592b62d7ba": "0.1.0", "40b3ff573fb86f75": "0.2.0"}


def release_of(hashes: Mapping[str, str]) -> str | None:
    """`hashes` are those that a run recorded of the library's files."""
    third = json.loads(Path(__file__).with_name("source_of_0_3_0.json").read_bytes())
    digest = hashlib.sha256(repr(sorted(hashes.items())).encode()).hexdigest()[:16]
    return "0.3.0" if hashes and hashes.items() <= third.items() else _BY_DIGEST.get(digest)
