"""The keys of the `alg` section that learners read, grouped by the part that reads them.

A learner's `Settings` inherit the groups of its parts, and declare the values that it brings. A
method that has such a part of its own, whatever its learner, inherits that group too.
"""

import functools
import inspect
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, create_model

from lio.alg.registry import LEARNERS, loaded
from lio.alg.settings import NetworkSettings, unless
from lio.env.base_settings import Count, Probability, Rate

LearnerName: Any = Literal[*LEARNERS]
Passes = Annotated[Count, Field(le=100)]
Positive = Annotated[Rate, Field(gt=0)]


class LearnerSettings(NetworkSettings):
    learner: LearnerName = "shared"
    """How each agent improves its policy. It brings its own keys, and values for some others."""
    lr_actor: Rate = 1e-4
    """α, the size of the plain policy step, or Adam's rate under the other learners."""
    entropy_coeff: Rate = 0.01
    """c_H, the weight of the entropy bonus."""


class CriticSettings(LearnerSettings):
    lr_critic: Rate = 1e-2
    """Adam's rate for the critic."""


class TargetSettings(CriticSettings):
    target_rate: Probability = 0.02
    """κ, how far the target net moves towards the critic each iteration."""

    def unused(self) -> dict[str, str]:
        is_plain = self.learner in ("policy_gradient", "actor_critic")
        return super().unused() | unless(is_plain, "the critic has a target net", "target_rate")


class TraceSettings(CriticSettings):
    gae_lambda: Probability = 0.95
    """λ of the generalised advantage estimate."""


class EpochSettings(TraceSettings):
    ppo_epochs: Passes = 4
    """The passes that each network makes over a batch."""


class ClippingSettings(LearnerSettings):
    max_grad_norm: Positive = 0.5
    """The norm to which each network's gradient is clipped."""


class FloorSettings(LearnerSettings):
    deviation_floor: Rate = 1e-8
    """What is added to the standard deviation by which advantages are divided."""


class AdamSettings(ClippingSettings, FloorSettings):
    standardize_advantages: bool = False
    """Subtract the batch's mean advantage, and divide by the standard deviation."""

    def unused(self) -> dict[str, str]:
        condition = self.standardize_advantages, "advantages are standardised"
        return super().unused() | unless(*condition, "deviation_floor")


class LearningSettings(LearnerSettings):
    """The base for a method that has a learner. An instance also has that learner's keys."""

    by_learner: ClassVar[dict[str, dict[str, Any]]] = {}  # the method's values on each learner

    def __new__(cls, **values: Any) -> Any:
        return super().__new__(cls.with_learner(values.get("learner")))

    @classmethod
    def with_learner(cls, learner: Any = None) -> Any:
        if cls.brought is not None:  # it has one
            return cls
        known = isinstance(learner, str) and learner in LEARNERS  # validation names any other
        return _joined(cls, learner if known else cls.model_fields["learner"].default)

    def __reduce__(self) -> Any:
        """A joined class has no name to import, so it is joined again."""
        return _unpickled, (type(self).__mro__[2], self.learner), self.__getstate__()


def _unpickled(method: Any, learner: str) -> Any:
    return object.__new__(method.with_learner(learner))


@functools.cache
def _joined(method: Any, learner: str) -> Any:
    """Each key has its default from the first class that declares it, in Python's own order."""
    own = loaded(LEARNERS[learner]).Settings
    both: Any = create_model(method.__name__, __base__=(method, own))
    kinds: Any = reversed(both.__mro__)
    fields = {
        key: kind.model_fields[key]
        for kind in kinds
        for key in inspect.get_annotations(kind).keys() & getattr(kind, "__pydantic_fields__", ())
    }
    values = method.by_learner.get(learner, {}) | {"learner": learner}
    declared: Any = {
        key: (field.rebuild_annotation(), values.get(key, field.default))
        for key, field in fields.items()
        if not field.default_factory
    }
    brought: Any = ClassVar[set[str]], {*inspect.get_annotations(own), *values} - {"learner"}
    return create_model(method.__name__, __base__=both, brought=brought, **declared)
