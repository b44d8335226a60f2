"""The one rollout: an actor plays a game, for every replica and episode at once."""

from typing import Any, NamedTuple

import tensorflow as tf

from lio.alg.core.actor import Actor, Past
from lio.alg.core.noise import Stream
from lio.alg.core.tensors import along, scan, tree_map
from lio.alg.core.trajectory import Steps, Trajectory, given
from lio.env.game import Game, View, legal_actions


class _Carry(NamedTuple):
    state: Any
    alive: tf.Tensor  # [batch]
    spent: tf.Tensor  # [replica, giver, episode]
    past: Past


def rollout(
    game: Game, actor: Actor, weights: Any, epsilon: tf.Tensor, stream: Stream, episodes: int
) -> Trajectory:
    """Play `episodes` per replica, exploring with `epsilon` `[replica]`. No tape sees this."""
    spec, replicas = game.spec, epsilon.shape[0]
    batch, agents = replicas * episodes, spec.n_agents
    weights = actor.begin(tree_map(tf.stop_gradient, weights), stream, episodes)

    def from_game(x: tf.Tensor) -> tf.Tensor:
        """[batch, agent, ...] → [replica, agent, episode, ...]"""
        x = tf.reshape(x, [replicas, episodes, *x.shape[1:]])
        return tf.transpose(x, [0, 2, 1, *range(3, x.shape.rank)])

    def to_game(x: tf.Tensor) -> tf.Tensor:
        """[replica, ..., episode] → [batch, ...]"""
        last = x.shape.rank - 1
        return tf.reshape(tf.transpose(x, [0, last, *range(1, last)]), [batch, *x.shape[1:-1]])

    def observe(state: Any) -> View:
        view = game.observe(state)
        if actor.sees_whole_state:
            view = view._replace(whole=game.whole_state(state)[:, None])
        return tree_map(from_game, view._replace(legal=legal_actions(spec, view)))

    def step(carry: _Carry, noise: tf.Tensor) -> tuple[_Carry, dict[str, Any]]:
        def per_agent(x: tf.Tensor) -> tf.Tensor:
            return from_game(tf.reshape(x, [batch, agents, -1]))

        game_noise, action_noise, gift_noise = tf.split(noise, noise_sizes, axis=1)
        view = observe(carry.state)
        choice = actor.act(weights, view, carry.past, per_agent(action_noise), epsilon)
        action = choice.action
        record = {
            "observation": view.observation,
            "legal": view.legal,
            "action": action,
            "seen_action": from_game(game.seen_action(to_game(action))),
            "acted": from_game(tf.tile(tf.cast(carry.alive, tf.float32)[:, None], [1, agents])),
            "gift_noise": per_agent(gift_noise) if actor.samples_gifts else (),
        }
        incentives = tf.zeros([replicas, agents, agents, episodes])
        if spec.observes_incentives:
            now = tree_map(lambda x: x[:, :, :, None], Steps(*map(record.get, Steps._fields)))
            incentives = record["incentives"] = actor.give(weights, now, carry.spent)[..., 0]

        state, outcome = game.step(carry.state, to_game(action), to_game(incentives), game_noise)
        ended = tf.tile(outcome.terminated[:, None], [1, agents])
        record |= tree_map(
            lambda x: from_game(tf.where(along(carry.alive, x), tf.cast(x, tf.float32), 0.0)),
            {
                "reward": outcome.reward,
                "terminated": ended,
                "counts": dict(outcome.counts),
                "occasions": dict(outcome.occasions),
                "report": outcome.report or (),
            },
        )
        frozen = tree_map(
            lambda new, old: tf.where(along(carry.alive, new), new, old), state, carry.state
        )
        alive = carry.alive & ~outcome.terminated
        past = Past(
            carry.past.memory if choice.memory is None else choice.memory, action, record["reward"]
        )
        return _Carry(frozen, alive, carry.spent + given(incentives), past), record

    # Row 0 is for the reset. The game's numbers come first, so every method meets the same ones.
    noise_sizes = [spec.step_noise, agents * max(spec.n_actions), agents**2 * actor.samples_gifts]
    per_step = sum(noise_sizes)
    size = max(per_step, spec.reset_noise)
    noise = tf.reshape(stream.uniform(episodes, spec.max_steps + 1, size), [-1, batch, size])
    zeros = tf.zeros([replicas, agents, episodes])
    no_past = Past(tf.zeros([*zeros.shape, actor.memory_size]), tf.cast(zeros, tf.int32), zeros)
    start = _Carry(
        game.reset(noise[0, :, : spec.reset_noise]), tf.ones([batch], tf.bool), zeros, no_past
    )
    end, records = scan(step, start, noise[1:, :, :per_step])

    incentives = records.pop("incentives", None)
    records = tree_map(lambda x: tf.transpose(x, [1, 2, 3, 0, *range(4, x.shape.rank)]), records)
    if incentives is None:
        steps = Steps(*map(records.get, Steps._fields))
        incentives = actor.give(weights, steps, zeros)
    else:
        incentives = tf.transpose(incentives, [1, 2, 3, 4, 0])
    observations = tree_map(
        lambda seen, last: tf.concat([seen, last[:, :, :, None]], axis=3),
        records.pop("observation"),
        observe(end.state).observation,
    )
    return Trajectory(observations=observations, incentives=incentives, **records)
