"""A job is one run, which trains in a process of its own."""

import json
from dataclasses import dataclass, field
from typing import Any

from lio.config.settings import Config
from lio.files import yaml_text


@dataclass(frozen=True)
class Job:
    name: str
    config: Config
    work: str  # module:function, of the run's folder, the config and the options
    options: dict[str, Any] = field(default_factory=dict)

    def payload(self, commit: str | None) -> str:
        """Return what its process reads. YAML keeps the tuples and numbered keys of a config."""
        config = yaml_text.dump(self.config.with_one_length())
        parts = {"config": config, "work": self.work, "options": self.options, "commit": commit}
        return json.dumps(parts)
