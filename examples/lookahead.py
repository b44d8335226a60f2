"""Let each giver look several learning steps ahead, where the published one looks one.

python examples/lookahead.py [section.key=value ...]
"""

import sys

import lio


class FarSightedLIO(lio.alg.LIO):
    class Settings(lio.alg.LIOSettings):
        lookahead_steps: int = 3

        @property
        def rollouts(self):  # in an iteration, so that run.steps holds
            return 1 + self.lookahead_steps

    def learn(self, state, played, paid, play, hyper):
        """This runs on the givers' tape, so they differentiate through every step."""
        state = super().learn(state, played, paid, play, hyper)
        for _ in range(self.settings.lookahead_steps - 1):
            weights = self.weights(state, hyper)
            played = play(weights)
            state = super().learn(state, played, self.incentives_on(played, weights), play, hyper)
        return state


if __name__ == "__main__":
    edited = lio.train("quick", sys.argv[1:], method=FarSightedLIO)
    plain = lio.train("quick", [word for word in sys.argv[1:] if "alg.lookahead" not in word])
    lio.plot.curves([edited, plain])
