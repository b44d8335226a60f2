import functools

import pytest

import lio

# Eager and tiny, with steps so large that the policies are far from uniform.
TINY = {
    "run.seeds": 2,
    "run.iterations": 2,
    "run.eval_episodes": 4,
    "run.final_eval_episodes": 4,
    "run.shard_size": 2,
    "run.compile": False,
    "env.max_steps": 3,
    "alg.epsilon_start": 0.1,
    "alg.lr_actor": 0.03,
}


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    @functools.cache
    def train(preset, **settings):
        changes = TINY | {key.replace("__", "."): value for key, value in settings.items()}
        return lio.train(preset, changes, out=tmp_path_factory.mktemp(preset.replace("/", "_")))

    return train
