"""Measuring who pays whom, and for which action, in fresh episodes."""

from collections.abc import Iterator
from contextlib import closing
from functools import cache, partial
from typing import Any

import numpy as np
import tensorflow as tf

from lio.alg.core.compiling import program
from lio.alg.core.noise import FRESH, Stream
from lio.alg.core.rollout import rollout
from lio.alg.core.trajectory import Trajectory
from lio.alg.method import Method
from lio.analysis.deals import Decisions, deals
from lio.analysis.pay import Pay, Rows, flows
from lio.env.game import GameSpec
from lio.inspection.trying import Plan, Trying
from lio.trained.saved import Saved

_TRIES = 0.2  # of its decisions, because a trained agent never takes some actions
_STEPS = 2000  # by default, each measurement has about so many
_DEAL_STEPS = 20_000
_MOST_DEALS = 3
_MOST_FEATURES = 2048


class PayMeter:
    def __init__(self, saved: Saved, row: int, episodes: int | None) -> None:
        self.saved, self.row, self.spec, self.episodes = saved, row, saved.real_game.spec, episodes
        self.batch = min(self._episodes(_STEPS), saved.config.run.eval_episodes)
        # The checkpoints of a run share one method, unless two releases wrote them.
        self.play = cache(lambda method: program(self.saved.game, partial(self._play, method)))

    def at(self, iteration: int) -> Pay:
        self.saved = self.saved.at(iteration)
        usual, tried = self._sums([]), self._sums(range(self.spec.n_agents))
        counts = np.where(tried["taken"] > 0, tried["taken"], np.nan)
        by_action = tried["by_action"] / counts
        # What a flow teaches is the part of it that hangs on the recipient's action.
        mean = tried["by_action"].sum(-1) / np.maximum(tried["taken"].sum(-1), 1e-9)
        teaches = np.nansum(counts * np.abs(by_action - mean[..., None]), axis=-1)
        totals = usual["paid"], usual["fined"], by_action.sum(axis=0)
        return Pay(*totals, usual.get("wages"), tried["paid"], teaches, tried["unsteadiness"])

    def explained(self, pay: Pay) -> tuple[Rows, Rows]:
        """Return the flows of the last measurement, and the deals behind the first few."""
        found, names, rows = flows(pay, self.spec.names), self.spec.names, []
        decisions = cache(self._decisions)
        for flow in found[:_MOST_DEALS]:
            recipient = names.index(flow["recipient"])
            giver = names.index(flow["giver"]) if flow["giver"] in names else recipient
            pair = {key: flow[key] for key in ("giver", "recipient")}
            rows += [pair | row for row in deals(decisions(recipient), giver)]
        return found, rows

    def _episodes(self, steps: int) -> int:
        return self.episodes or max(steps // self.spec.max_steps, 4)

    def _batches(self, steps: int, trying: Any, watched: int) -> Iterator[dict[str, Any]]:
        """The agents in `trying` take some random actions."""
        weights, play = self.saved.weights([self.row]), self.play(self.saved.method)
        spec, random = self.saved.game.spec, np.random.default_rng(0)
        chance = _TRIES * np.isin(range(spec.n_agents), trying)[:, None, None]
        with closing(self.saved.game):
            for first in range(0, self._episodes(steps), self.batch):
                tries = random.random((1, spec.n_agents, self.batch, spec.max_steps + 1)) < chance
                plan = Plan(weights, tf.constant(tries))
                played = play(plan, tf.constant(first), tf.constant(watched))
                yield tf.nest.map_structure(np.asarray, played)

    def _sums(self, trying: Any) -> dict[str, np.ndarray]:
        """Return means over the episodes."""
        sums = [each["sums"] for each in self._batches(_STEPS, trying, 0)]
        return {key: np.mean([x[key] for x in sums], axis=0) / self.batch for key in sums[0]}

    def _decisions(self, agent: int) -> Decisions:
        batches = (each["steps"] for each in self._batches(_DEAL_STEPS, [agent], agent))
        steps = tf.nest.map_structure(lambda *each: np.concatenate(each), *batches)
        acted = steps["acted"] > 0
        later = np.cumsum(steps["reward"][:, ::-1], axis=1)[:, ::-1] - steps["reward"]
        later -= later.mean(axis=0)  # what is left of an episode mostly hangs on the time
        infos = {name: x[acted] for name, x in steps["infos"].items()}
        step = {"the step": np.nonzero(acted)[1] + 1}
        for name, x in steps["infos"].items():  # an info may tell of the step that follows
            before = np.pad(x, [(0, 0), (1, 0)])[:, :-1][acted]
            infos |= {f"{name} at the step before": before, **step}  # the first has none before it
        names = self.saved.game.spec.features_of(agent)
        seen = dict(zip(names, steps["observation"][acted].T, strict=False)) | step
        arrays = {name: steps[name][acted] for name in ("took", "tried", "pay", "reward")}
        actions = action_names(self.spec, agent)
        return Decisions(agent, actions, later=later[acted], infos=infos, seen=seen, **arrays)

    def _play(self, method: Method, plan: Plan, first: tf.Tensor, watched: tf.Tensor) -> Any:
        seed = tf.constant([self.saved.seeds[self.row]])
        stream = Stream(seed, tf.zeros_like(seed), FRESH, first)
        game = self.saved.game
        played = rollout(game, Trying(method, game.spec), plan, tf.zeros([1]), stream, self.batch)
        incentives, reward = played.real.incentives[0], played.real.reward[0]
        took = (_taken(played.real.action, self.spec) * played.acted[..., None])[0]
        sums = {
            "paid": tf.reduce_sum(tf.nn.relu(incentives), axis=[2, 3]),
            "fined": tf.reduce_sum(tf.nn.relu(-incentives), axis=[2, 3]),
            "by_action": tf.einsum("gres,resa->gra", incentives, took),
            "taken": tf.reduce_sum(took, axis=[1, 2]),
            "unsteadiness": tf.math.reduce_std(reward, [1, 2]) * reward[0].shape.num_elements(),
        }
        if weights := method.without_shares(plan.weights):
            wages = method.transfers(method.begin(weights, stream, self.batch), played.steps)
            sums["wages"] = tf.reduce_sum(played.with_pay(wages).real.incentives, axis=[0, 3, 4])
        return {"sums": sums, "steps": _steps_of(watched, played, took, plan.tries[0])}


def _steps_of(agent: tf.Tensor, played: Trajectory, took: tf.Tensor, tries: tf.Tensor) -> Any:
    """Return `[episode, step, ...]` arrays. `took` and `tries` lead with the agents."""

    def own(x: tf.Tensor) -> tf.Tensor:
        return x[0, tf.minimum(agent, x.shape[1] - 1)]  # one learner may play for all the agents

    acted, seen = own(played.acted), own(tf.nest.flatten(played.observation)[0])
    seen = tf.reshape(seen, [*acted.shape, -1])
    decision = tf.cast(tf.cumsum(acted, axis=1, exclusive=True), tf.int32)
    infos = {**played.counts, **played.conditions}
    return {
        "acted": acted,
        "took": took[agent] > 0,
        "tried": tf.gather(own(tries[None]), decision, batch_dims=1),
        "pay": tf.transpose(played.real.incentives[0, :, agent], [1, 2, 0]),
        "reward": tf.transpose(played.real.reward[0], [1, 2, 0]),
        "infos": {name: own(x) for name, x in infos.items() if x.shape.rank == 4},
        "observation": seen if seen.shape[-1] <= _MOST_FEATURES else seen[..., :0],
    }


def action_names(spec: GameSpec, agent: int | None = None) -> list[str]:
    """Continuous actions are told apart by the sign of each of their dimensions."""
    names = spec.all_actions if agent is None else spec.actions_of(agent)
    names += spec.all_actions[len(names) :]
    if any(spec.continuous):
        return [f"{name} {side}" for side in ("high", "low") for name in names]
    return names


def _taken(action: tf.Tensor, spec: GameSpec) -> tf.Tensor:
    """Return 1 or 0 for each of `action_names`, on a last axis."""
    if any(spec.continuous):
        return tf.cast(tf.concat([action > 0, action < 0], axis=-1), tf.float32)
    return tf.one_hot(action, max(spec.n_actions))
