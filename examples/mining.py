"""A grid game: agents blast rocks into gold, which anyone can then pick up.

python examples/mining.py [section.key=value ...]
"""

import sys

import lio  # first, so that TensorFlow starts quietly
import tensorflow as tf

ROCK, GOLD = "#$"


class Mining(lio.env.GridWorld):
    colours = {ROCK: (110, 90, 70), GOLD: (255, 200, 0)}

    class Settings(lio.env.GridWorldSettings):
        symbols = lio.env.GridWorldSettings.symbols + ROCK + GOLD
        map: tuple[str, ...] = ("@@@@@@@", "@## ##@", "@  $  @", "@P   P@", "@@@@@@@")

    def __init__(self, settings):
        super().__init__(settings, more_actions=["blast"])

    def act(self, state, action, move_rank, fire_rank):
        state, outcome = super().act(state, action, move_rank, fire_rank)  # everyone moves
        rocks, gold = state.things[ROCK], state.things[GOLD]  # each [batch, cell]
        found = tf.cast(self.under_agents(state, gold), tf.float32)
        shots = self.fire(state, action == self.spec.action_names.index("blast"), fire_rank, rocks)
        gold = (gold & ~self.geometry.marked(state.position)) | (rocks & shots.lit)
        state = state._replace(things={ROCK: shots.targets, GOLD: gold}, beam=shots.lit)
        return state, outcome._replace(reward=found, counts={"blasted": shots.hits})


if __name__ == "__main__":
    config = {"run": {"seeds": 2, "iterations": 2000}, "alg": {"learner": "actor_critic"}}
    run = lio.train(config, sys.argv[1:], game=Mining)
