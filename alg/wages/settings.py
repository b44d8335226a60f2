"""The keys of `lio_wages`."""

from typing import Annotated, Literal

from pydantic import Field

from lio.alg.learners.shared.settings import TimedCriticSettings
from lio.alg.pay import PaySettings
from lio.alg.settings import LearningSize, unless
from lio.env.base_settings import Probability, Rate


class WagesSettings(PaySettings, TimedCriticSettings):
    normalize_rewards: bool = True
    lr_incentive: Rate = 6e-3
    """The most that a share's weight η moves in an iteration. With 0, there are only wages."""
    temperature: Annotated[Rate, Field(gt=0)] = 0.007
    """How slow a giver takes its recipients to be in answering a share. Lower is more generous."""
    margin: Probability = 0.5
    """The largest part of an action's surplus that its wage holds, beyond the cost."""
    tip: Rate = 0.1
    """The most that an action can earn if it costs nothing, in typical rewards."""
    trifle: Rate = 0.02
    """What is taken off every gain before it earns a wage, in typical rewards."""
    lr_tables: Rate = 1.2e-3
    """Adam's rate for the tables of what each action does."""
    table_lambda: Probability = 0.7
    """λ of the advantages to which the tables are fitted."""
    doubt: Rate = 2.0
    """An effect counts only once it is this many standard errors from zero."""
    overtime_below: Annotated[Probability, Field(gt=0)] = 0.8
    """Later steps count for less if the share of episodes that go on is below this."""
    recipient_model: Literal["true_weights", "opponent_model"] = "true_weights"
    """Whether the givers read their recipients' policies or fit models of them."""
    lr_opponent: Rate = 5e-3
    """Adam's rate for those models."""

    def learning_size(self, n_agents: int, max_steps: int) -> LearningSize:
        return super().learning_size(n_agents, max_steps)._replace(tables=5)

    def unused(self) -> dict[str, str]:
        fits = self.recipient_model != "true_weights"
        return super().unused() | unless(fits, "givers fit models", "lr_opponent")
