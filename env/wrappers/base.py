"""A game that passes everything on to another."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import tensorflow as tf

from lio.env.game import Game, GameSpec, Outcome, Report, View
from lio.errors import InputError

MAX_ACTIONS = 4096


class Wrapper(Game):
    def __init__(self, game: Game, **spec_changes: Any) -> None:
        self.game = game
        self.spec = replace(game.spec, probes=(), **spec_changes)

    def reset(self, noise: tf.Tensor) -> Any:
        return self.game.reset(noise)

    def observe(self, state: Any) -> View:
        return self.game.observe(state)

    def step(
        self, state: Any, action: tf.Tensor, incentives: tf.Tensor, noise: tf.Tensor
    ) -> tuple[Any, Outcome]:
        """Step the real game, and note what happened there before a subclass changes anything."""
        state, outcome = self.game.step(state, action, incentives, noise)
        return state, outcome._replace(report=reported(action, outcome))

    def seen_action(self, action: tf.Tensor) -> tf.Tensor:
        return self.game.seen_action(action)

    def whole_state(self, state: Any) -> tf.Tensor:
        return self.game.whole_state(state)

    def example_state(self) -> Any:
        return self.game.example_state()

    def whole_shape(self) -> tuple[int, ...]:
        return self.game.whole_shape()

    def run(self, program: Callable[[], Any]) -> Any:
        return self.game.run(program)

    def warn_if_unrepeatable(self) -> None:
        self.game.warn_if_unrepeatable()

    def name_faults(self, faults: Any) -> None:
        self.game.name_faults(faults)

    def close(self) -> None:
        self.game.close()

    def summarize(self, counts: Mapping[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        return self.game.summarize(counts)

    def summarize_means(self, means: Mapping[str, tf.Tensor]) -> dict[str, tf.Tensor]:
        return self.game.summarize_means(means)


def reported(action: tf.Tensor, outcome: Outcome) -> Report:
    return Report(action if outcome.action is None else outcome.action, outcome.reward)


def refuse_continuous(spec: GameSpec, reason: str) -> None:
    if any(spec.continuous):
        raise InputError(f"{reason}, so it needs Discrete actions, and this game has Box actions")


def refuse_too_many(actions: int, reason: str) -> None:
    if actions > MAX_ACTIONS:
        raise InputError(
            f"{reason}, which makes {actions:,} actions here; the limit is {MAX_ACTIONS:,}, "
            "so use fewer agents or another method"
        )
