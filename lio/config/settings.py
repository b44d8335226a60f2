"""The `run` section, and the whole config."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, Self

from pydantic import Field
from pydantic_core import to_jsonable_python

from lio.alg.settings import Episodes, MethodSettings
from lio.config.python_values import savable
from lio.env.base_settings import Count, Index, Integer, Label, Rate, Settings
from lio.env.settings import GameSettings, KeywordSettings
from lio.errors import InputError

Steps = Annotated[Integer, Field(ge=1, le=10**12)]
SECTIONS = ("run", "env", "alg")
# Each length can be given in iterations, or in the game steps from which those follow.
IN_STEPS = {"iterations": "steps", "eval_every": "eval_steps", "keep_every": "keep_steps"}


class RunSettings(Settings):
    seeds: Annotated[Count, Field(le=100_000)] = 20
    """How many independent runs to train."""
    first_seed: Annotated[Index, Field(le=2 * 10**9)] = 0
    """The first seed; the others follow it."""
    steps: Steps | None = None
    """Game steps per seed, counted as if every episode reached its time limit."""
    eval_steps: Steps | None = None
    """Such steps between evaluations."""
    keep_steps: Steps | None = None
    """Such steps between the checkpoints that are kept."""
    iterations: Count = 50_000
    """Updates per seed. LIO plays two rollouts in each."""
    eval_every: Count = 100
    """Iterations between evaluations."""
    eval_episodes: Episodes = 10
    """Episodes per evaluation, played with ε = 0."""
    final_eval_episodes: Episodes = 1000
    """Episodes in the last evaluation, or `eval_episodes` if that is more."""
    keep_every: Count = 10_000
    """Iterations between the checkpoints that are kept. The latest is always kept as well."""
    tensorboard: bool = False
    """Also write the metrics for TensorBoard, to the run's `tensorboard` folder."""
    wandb: Label | None = None
    """Also log to this Weights & Biases project, as a group with one run for each seed."""
    compile: bool = True
    """False runs the same code eagerly, for `print` and `pdb`."""
    device: Literal["auto", "cpu", "gpu"] = "auto"
    """`auto` takes a GPU when TensorFlow sees one."""
    threads: Annotated[Count, Field(le=1024)] | None = None
    """CPU threads. Unset: the cores that this process may use."""
    env_workers: Annotated[Index, Field(le=256)] = 0
    """Processes that step the copies of a game in Python. With 0, this one does."""
    env_timeout: Annotated[Rate, Field(gt=0, le=10**6)] = 60.0
    """Seconds that such a process may take to step all its copies, before it counts as hung."""
    shard_size: Count | None = None
    """Seeds per call of the compiled program. Unset: chosen at the first start, and saved."""


@dataclass(frozen=True)
class Config:
    run: RunSettings
    env: GameSettings
    alg: MethodSettings
    # Factories handed over as objects, by section: they may have no importable name.
    factories: dict[str, Any] = field(default_factory=dict, compare=False)
    # The keys that the user gave, such as "run.seeds", as against those of a preset.
    typed: frozenset[str] = field(default=frozenset(), compare=False)

    def as_dict(self) -> dict[str, dict[str, Any]]:
        kwargs = (
            {"kwargs": savable(self.env.kwargs)} if isinstance(self.env, KeywordSettings) else {}
        )
        sections = {name: getattr(self, name).model_dump(mode="json") for name in SECTIONS}
        return sections | {"env": sections["env"] | kwargs}

    def with_one_length(self) -> dict[str, dict[str, Any]]:
        """`as_dict`, less the lengths that follow from steps, which may need the game itself."""
        sections = self.as_dict()
        if isinstance(self.env, KeywordSettings) and "max_steps" not in self.env.model_fields_set:
            del sections["env"]["max_steps"]
        for key, in_steps in IN_STEPS.items():
            if sections["run"][in_steps]:
                del sections["run"][key]
        return sections

    def updated(self, section: str, **values: Any) -> Self:
        return replace(self, **{section: getattr(self, section).model_copy(update=values)})

    def differences(self, saved: Mapping[str, Any], ignored: Container[str]) -> dict[str, str]:
        """Describe each setting that differs from the `saved` sections of `as_dict`."""
        changes = {}
        for section, values in self.as_dict().items():
            before, settings = saved.get(section, {}), getattr(self, section)
            for key, new in values.items():
                default = type(settings).model_fields[key].get_default(call_default_factory=True)
                is_newer = key not in before and getattr(settings, key) == default
                name, old = f"{section}.{key}", before.get(key)
                differs = to_jsonable_python(old) != to_jsonable_python(new)
                if differs and not is_newer and name not in ignored:
                    changes[name] = f"{name} was {old!r} and is now {new!r}"
        return changes

    def keeping(self, alg: Mapping[str, Any]) -> Self:
        """Give these values to the keys of `alg` that neither the user nor a preset has set."""
        unset = type(self.alg).model_fields.keys() - self.alg.model_fields_set
        return self.updated("alg", **{key: x for key, x in alg.items() if key in unset})

    def with_length(self, max_steps: int) -> Self:
        """Work out the lengths that were given in steps, for a game with this time limit."""
        each, lengths = self.alg.rollouts * self.alg.episodes(max_steps) * max_steps, {}
        for key, in_steps in IN_STEPS.items():
            if steps := getattr(self.run, in_steps):
                lengths[key], given = max(steps // each, 1), getattr(self.run, key)
                if f"run.{key}" in self.typed and given != lengths[key]:
                    raise InputError(
                        f"run.{in_steps}={steps} makes run.{key}={lengths[key]}, not {given}; "
                        "give only one of them, or override one of them"
                    )
        if lengths.get("iterations", 0) > 10**9:
            raise InputError("run.steps makes more than the limit of a billion iterations")
        return self.updated("run", **lengths)

    def completed(self) -> Self:
        """Fill in the settings that follow from the run's length."""
        if self.env.reward_drift and not self.env.drift_iterations:
            return self.updated("env", drift_iterations=self.run.iterations).completed()
        return replace(self, alg=self.alg.completed(self.run.iterations, self.run.eval_every))


def overlaid(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Return the sections of `base` with `changes`. A length replaces that in the other unit."""
    sections = {name: base.get(name, {}) | changes.get(name, {}) for name in SECTIONS}
    for pair in IN_STEPS.items():
        if given := {key for key in pair if changes.get("run", {}).get(key) is not None}:
            for key in set(pair) - given:
                sections["run"].pop(key, None)
    return sections
