"""Import paths and names of earlier releases, so that programs written for them keep working.

New code should use the present names. Nothing else in the project knows of the old ones.
"""

import importlib
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

_LEARNERS = ["advantage", "categorical", "gaussian", "policy"]
_GIVING = ["cost", "diagnostics", "funds", "incentive", "recipients", "schedules"]
_STORAGE = ["checkpoints", "files", "folder", "metrics_file", "provenance"]
# An old module, and the modules that hold its names now. All are inside `lio`.
_MOVED = {
    "alg.parts": [],
    **{f"alg.parts.{name}": [f"alg.learners.{name}"] for name in _LEARNERS},
    **{f"alg.parts.{name}": [f"alg.giving.{name}"] for name in _GIVING},
    "alg.parts.choose": ["alg.choose"],
    "alg.parts.credit": ["alg.giving.gradients"],
    "alg.around": ["alg.wrappers.base"],
    "alg.normalized": ["alg.wrappers.normalized"],
    "alg.seated": ["alg.wrappers.seated"],
    "config.build": ["assembly"],
    "env.grid.game": ["env.grid.orchard", "env.grid.world"],
    "env.grid.maps": ["env.maps"],
    "env.importing": ["importing"],
    "env.outside.table": ["env.outside.episode"],
    "plot.errors": ["errors"],
    "plot.legacy": ["runs.legacy"],
    "plot.runs": ["plot.experiments", "runs.run"],
    "plot.tables": ["runs.tables"],
    "storage": [],
    **{f"storage.{name}": [f"runs.{name}"] for name in _STORAGE},
    "storage.tensorboard": ["training.tensorboard"],
    "training.compile_cache": ["compute.compile_cache"],
    "training.runtime": ["compute.runtime"],
    "training.state": ["compute.shards"],
}
# By module: an old name, and its present `name` there or `module:name` elsewhere.
_RENAMED = {
    "alg.baselines.continuous_gifts": {"Agents": "GiftWeights"},
    "alg.core.compiling": {"piece": "compiled_part", "around_host": "compiled_between_rollouts"},
    "alg.giving.diagnostics": {"entropy": "alg.learners.policy:entropy"},
    "alg.giving.gradients": {"Credit": "GiverGradients"},
    "alg.lio": {"Agents": "PlayWeights"},
    "alg.wrappers.base": {"Around": "MethodWrapper"},
    "alg.wrappers.seated": {"Table": "WithPartners"},
    "env.base_settings": {"InputError": "errors:InputError", "GameError": "errors:GameError"},
    "env.grid.orchard": {"GridGame": "OrchardGame"},
    "env.outside.layout": {"described": "errors:described"},
    "env.outside.episode": {"Table": "Episode"},
    "env.settings": {"GridSettings": "OrchardSettings"},
    "plot.comparison": {
        **{name: f"plot.cells:{name}" for name in ("aligned", "as_csv", "seeds_cell", "shown")},
        **{name: f"plot.comparison_text:{name}" for name in ("FORMATS", "as_latex", "as_text")},
    },
    "plot.drawing": {"panels": "plot.canvas:panels"},
    "plot.statistics": {"summary": "plot.summary:summary"},
    "plot.style": {"printable": "terminal:printable"},
    "training.rows": {name: f"runs.columns:{name}" for name in ("column_names", "figure_names")},
}
# By module: a class, and the old and present names of one of its methods or NamedTuple fields.
_RENAMED_MEMBERS = {
    "alg.core.actor": ("Actor", "needs_what", "inherit_needs"),
    "alg.core.trajectory": ("Trajectory", "occasions", "conditions"),
    "env.game": ("Outcome", "occasions", "conditions"),
}


class _Importer:
    """Makes each moved module a view of its successors, and adds old names to the others."""

    def find_spec(self, fullname: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        package, _, name = fullname.partition(".")
        if package == "lio" and name in _MOVED:
            return ModuleSpec(fullname, self, is_package=not _MOVED[name])  # type: ignore[arg-type]
        if package == "lio" and (name in _RENAMED or name in _RENAMED_MEMBERS):
            spec = PathFinder.find_spec(fullname, path)
            if spec and spec.origin:
                spec.loader = _WithOldNames(fullname, spec.origin)
            return spec
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        for successor in reversed(_MOVED[module.__name__.removeprefix("lio.")]):
            names = vars(importlib.import_module(f"lio.{successor}"))
            vars(module).update({key: x for key, x in names.items() if not key.startswith("__")})


class _WithOldNames(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        name = module.__name__.removeprefix("lio.")
        for old, present in _RENAMED.get(name, {}).items():
            home, _, new = present.rpartition(":")
            setattr(module, old, getattr(importlib.import_module(f"lio.{home or name}"), new))
        if name in _RENAMED_MEMBERS:
            owner, old, new = _RENAMED_MEMBERS[name]
            _keep_member(getattr(module, owner), old, new)


def _keep_member(owner: Any, old: str, new: str) -> None:
    def accepting_old(function: Any) -> Any:
        return lambda *values, **named: function(
            *values, **{new if key == old else key: x for key, x in named.items()}
        )

    setattr(owner, old, getattr(owner, new))
    if issubclass(owner, tuple):
        for method in ("__new__", "_replace"):
            setattr(owner, method, accepting_old(getattr(owner, method)))


def install() -> None:
    sys.meta_path.insert(0, _Importer())
