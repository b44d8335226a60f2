"""The one rollout: an actor plays a game, for every replica and episode at once."""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.actor import Actor, Past
from lio.alg.core.compiling import compiled_part
from lio.alg.core.loops import scan
from lio.alg.core.noise import Stream
from lio.alg.core.tensors import along, swapped, tree_map
from lio.alg.core.trajectory import Steps, Trajectory, unless_waiting
from lio.alg.core.turns import Lockstep, Turns
from lio.env.game import Game, Outcome, View, legal_actions

Record = dict[str, Any]  # fields of a Trajectory at one step: [replica, agent, episode, ...]


class _Carry(NamedTuple):
    state: Any
    alive: tf.Tensor  # [batch]
    spent: tf.Tensor  # [replica, giver, episode]
    income: tf.Tensor  # the same shape
    past: Past


def rollout(
    game: Game, actor: Actor, weights: Any, epsilon: tf.Tensor, stream: Stream, episodes: int
) -> Trajectory:
    """Play `episodes` per replica, exploring with `epsilon` `[replica]`. No tape sees this."""
    weights = actor.begin(tree_map(tf.stop_gradient, weights), stream, episodes)
    return _Rollout(game, actor, weights, epsilon, episodes).play(stream)


class _Rollout:
    def __init__(
        self, game: Game, actor: Actor, weights: Any, epsilon: tf.Tensor, episodes: int
    ) -> None:
        self.game, self.actor, self.weights, self.epsilon = game, actor, weights, epsilon
        self.spec = spec = game.spec
        self.shape = epsilon.shape[0], spec.n_agents, episodes
        self.batch = epsilon.shape[0] * episodes
        self.keeps_whole = bool(spec.whole_shape) or actor.pays_from_whole_state
        # The game's numbers come first, so every method meets the same ones.
        gifts = spec.n_agents**2 * actor.samples_gifts
        self.noise_sizes = [spec.step_noise, spec.n_agents * max(spec.n_actions), gifts]

    def play(self, stream: Stream) -> Trajectory:
        spec, per_step = self.spec, sum(self.noise_sizes)
        size = max(per_step, spec.reset_noise)
        noise = compiled_part(spec, lambda: stream.uniform(self.shape[2], spec.max_steps + 1, size))
        noise = tf.reshape(noise, [-1, self.batch, size])

        zeros = tf.zeros(self.shape)
        no_action = tf.zeros(self.shape, tf.int32)
        if any(spec.continuous):
            no_action = tf.zeros([*self.shape, max(spec.n_actions)])
        start = _Carry(
            state=self.game.reset(noise[0, :, : spec.reset_noise]),
            alive=tf.ones([self.batch], tf.bool),
            spent=zeros,
            income=zeros,
            past=Past(tf.zeros([*self.shape, self.actor.memory_size]), no_action, zeros),
        )
        # On the host, the time limit may be far above the episodes' length.
        all_over = (lambda carry: ~tf.reduce_any(carry.alive)) if spec.on_host else None
        end, records = scan(self.step, start, noise[1:, :, :per_step], all_over)
        last_view = self.observe(end.state)
        return compiled_part(
            spec, lambda: self.trajectory(records, self.for_actor(last_view), end.past)
        )

    def step(self, carry: _Carry, noise: tf.Tensor) -> tuple[_Carry, Record]:
        view = self.observe(carry.state)
        for_game, memory, record = compiled_part(self.spec, lambda: self.decide(carry, view, noise))
        state, outcome = self.game.step(carry.state, *for_game)
        return compiled_part(self.spec, lambda: self.settle(carry, state, outcome, memory, record))

    def observe(self, state: Any) -> View:
        view = self.game.observe(state)
        if view.painting and view.painting.picture is not tf.nest.flatten(view.observation)[0]:
            view = view._replace(painting=())  # a wrapper has changed the picture
        if self.actor.sees_whole_state or self.keeps_whole:
            view = view._replace(whole=self.game.whole_state(state)[:, None])
        return view

    def for_actor(self, view: View) -> View:
        view = tree_map(self.from_game, view._replace(legal=legal_actions(self.spec, view)))
        return self.actor.compacted(self.weights, view)

    def decide(self, carry: _Carry, view: View, noise: tf.Tensor) -> tuple[Any, tf.Tensor, Record]:
        """Returns the arguments of the game's step, the actor's next memory, and a record."""
        game_noise, action_noise, gift_noise = tf.split(noise, self.noise_sizes, axis=1)
        view = self.for_actor(view)

        def per_agent(x: tf.Tensor) -> tf.Tensor:
            return self.from_game(tf.reshape(x, [self.batch, self.spec.n_agents, -1]))

        choice = self.actor.act(
            self.weights, view, carry.past, per_agent(action_noise), self.epsilon
        )
        alive = self.from_game(self.to_all(tf.cast(carry.alive, tf.float32)))
        record = {
            **self.beside_observation(view, carry.past),
            "legal": view.legal,
            "income": carry.income,
            "acted": alive * tf.cast(view.turn.acts, tf.float32) if view.turn else alive,
            "present": alive * tf.cast(view.turn.present, tf.float32) if view.turn else (),
            "gift_noise": per_agent(gift_noise) if self.actor.samples_gifts else (),
            "incentives": tf.zeros([*self.shape, self.spec.n_agents]),  # [..., recipient]
        }
        record |= self.actions(choice.action, record)
        if self.spec.observes_incentives:
            now = Steps(*(record.get(name, ()) for name in Steps._fields))
            now = tree_map(lambda x: x[:, :, :, None], now)
            paid = self.actor.transfers(self.weights, now, carry.spent).incentives[..., 0]
            record["incentives"] = tf.transpose(paid, [0, 1, 3, 2])
        for_game = self.to_game(choice.action), self.to_game(record["incentives"]), game_noise
        return for_game, carry.past.memory if choice.memory is None else choice.memory, record

    def beside_observation(self, view: View, past: Past) -> Record:
        """What is also kept after the last step."""
        return {
            "observation": view.observation,
            "whole": view.whole if self.keeps_whole else (),
            "previous": past._replace(memory=()) if self.actor.memory_size else (),
        }

    def actions(self, action: tf.Tensor, record: Record) -> Record:
        seen = self.from_game(self.game.seen_action(self.to_game(action)))
        if tf.is_tensor(record["present"]):
            seen = unless_waiting(seen, record["acted"])
        return {"action": action, "seen_action": seen}

    def settle(
        self, carry: _Carry, state: Any, outcome: Outcome, memory: tf.Tensor, record: Record
    ) -> tuple[_Carry, Record]:
        """Record what the step brought. Episodes that had ended stay as they were."""
        alive, ended = carry.alive & ~outcome.terminated, self.to_all(outcome.terminated)
        if outcome.truncated is not None:
            alive &= ~outcome.truncated
        if outcome.action is not None:
            record = record | self.actions(self.from_game(outcome.action), record)
            if not any(self.spec.continuous):  # a game may take an action that it had masked
                record["legal"] |= tf.one_hot(record["action"], max(self.spec.n_actions)) > 0
        record = record | tree_map(
            lambda x: self.from_game(tf.where(along(carry.alive, x), tf.cast(x, tf.float32), 0.0)),
            {
                "reward": outcome.reward,
                "terminated": ended if outcome.finished is None else ended | outcome.finished,
                "counts": dict(outcome.counts),
                "conditions": dict(outcome.conditions),
                "neighbours": () if outcome.neighbours is None else outcome.neighbours,
                "faults": () if outcome.faults is None else outcome.faults,
                "report": outcome.report or (),
            },
        )
        past = Past(memory, record["action"], record["reward"])
        if tf.is_tensor(record["present"]):
            waiting = carry.past._replace(reward=carry.past.reward + record["reward"])
            past = _where(record["acted"] > 0, past, waiting)
            past = _where(record["present"] > 0, past, tree_map(tf.zeros_like, past))
        spent = carry.spent + tf.reduce_sum(tf.abs(record["incentives"]), axis=-1)
        del record["incentives"]  # what was shown may be only a part of the pay
        state = _where(carry.alive, state, carry.state)
        return _Carry(state, alive, spent, record["reward"], past), record

    def trajectory(self, records: Record, last_view: View, last_past: Past) -> Trajectory:
        """From the steps' records, which lead with `step`."""
        fields = tree_map(lambda x: tf.transpose(x, [1, 2, 3, 0, *range(4, x.shape.rank)]), records)
        for name, last in self.beside_observation(last_view, last_past).items():
            fields[name] = tree_map(
                lambda a, b: tf.concat([a, b[:, :, :, None]], 3), fields[name], last
            )
        present = fields.pop("present")
        played = Trajectory(
            incentives=(),
            observations=fields.pop("observation"),
            turns=Turns.of(present, fields["acted"]) if last_view.turn else Lockstep(),
            last_legal=last_view.legal,
            **fields,
        )
        return played.with_pay(self.actor.transfers(self.weights, played.steps))

    def from_game(self, x: tf.Tensor) -> tf.Tensor:
        """[batch, agent, ...] → [replica, agent, episode, ...]"""
        x = tf.reshape(x, [self.shape[0], self.shape[2], *x.shape[1:]])
        return swapped(x)

    def to_game(self, x: tf.Tensor) -> tf.Tensor:
        return tf.reshape(swapped(x), [self.batch, x.shape[1], *x.shape[3:]])

    def to_all(self, x: tf.Tensor) -> tf.Tensor:
        """[batch] → [batch, agent]"""
        return tf.tile(x[:, None], [1, self.spec.n_agents])


def _where(condition: tf.Tensor, then: Any, otherwise: Any) -> Any:
    return tree_map(lambda a, b: tf.where(along(condition, a), a, b), then, otherwise)
