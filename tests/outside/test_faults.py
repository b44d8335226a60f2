import re
import signal
import time

import psutil
import pytest
from gymnasium import spaces

import lio
from lio import InputError
from tests.helpers import ROOT, built, run_python, start_python
from tests.lio.conftest import rows
from tests.outside import games
from tests.outside.test_trajectories import END, built_on, played_by, scripted


@pytest.mark.parametrize(
    ("kwargs", "message"),
    [
        ({"sees": spaces.Dict(note=spaces.Text(5))}, "observation of 'a'['note'] is a Text space"),
        ({"sees": spaces.Sequence(games.NUMBER)}, "is a Sequence space"),
        ({"does": spaces.MultiBinary(15)}, "action of 'a' has size 32,768"),
        ({"does": spaces.Text(2)}, "action of 'a' is a Text space"),
        ({"does": spaces.Box(0, float("inf"))}, "needs floats and bounds"),
        ({"agents": range(101)}, "set env.max_agents"),
    ],
)
def test_what_is_not_supported_is_refused_at_the_start(kwargs, message):
    with pytest.raises(InputError, match=re.escape(message)):
        built_on(games.Scripted, kwargs={"script": [], **kwargs})


@pytest.mark.parametrize(
    ("method", "settings", "message"),
    [
        ("pg_d", {}, "needs Discrete actions"),
        ("central", {}, "needs Discrete actions"),
        ("qmix", {}, "needs Discrete actions"),
        ("lio", {"alg__policies": {"*": "all"}}, "wide and plane cannot share 'all'"),
        ("lio", {"alg__policies": {"wode": "x"}}, "'wode' is none of the agents"),
        ("lio", {"alg__policies": {"w*": "x", "wide": "y"}}, "gives wide both 'x' and 'y'"),
    ],
)
def test_a_method_that_does_not_fit_says_why(method, settings, message):
    with pytest.raises(InputError, match=message):
        built_on(games.Aiming, method, **settings)


def test_a_newcomer_needs_a_seat():
    with pytest.raises(InputError, match=r"step 1.*'c' is not among its agents.*env.max_agents"):
        scripted([{"see": {"a": 0}}, {"see": {"c": 0}}, END])
    with pytest.raises(InputError, match=r"step 1.*'b' joined.*raise env.max_agents from 1"):
        played_by(*built_on(games.busy, "pg", env__max_agents=1))


@pytest.mark.parametrize(
    ("fault", "workers", "message"),
    [
        ("raises", 0, r"KeyError: 'oops' \(games.py, line"),
        ("reward", 0, "the reward of 2 holds NaN"),
        ("nan", 0, "for 2, its observation holds NaN or infinity"),
        ("shape", 0, r"for 2, its observation must have shape \(1,\), not \(2,\)"),
        ("old", 0, "step must return .*not a tuple of 4"),
        ("raises", 2, "KeyError: 'oops'"),
        ("dies", 2, "a worker died, with exit status 7"),
        ("hangs", 2, "gave no answer for 2 s"),
    ],
)
def test_a_fault_names_its_agent_and_step_and_leaves_no_process(fault, workers, message, tmp_path):
    kwargs = {"fault": fault, "pids": str(tmp_path)}
    game, method = built_on(
        games.Faulty, "pg", kwargs, run__env_workers=workers, run__env_timeout=2
    )
    with pytest.raises(InputError, match=message) as caught:
        played_by(game, method, episodes=2)
    game.close()
    assert "step 2, with 1, 2 acting" in str(caught.value)
    assert len(list(tmp_path.iterdir())) == 2 * workers
    assert_all_gone(tmp_path)


def assert_all_gone(folder):
    def is_running(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 20
    while any(is_running(int(file.name)) for file in folder.iterdir()):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def faulty_run(fault, folder, after):
    (folder / "pids").mkdir()
    (folder / "switch").mkdir()  # a file would count as the game's data
    paths = {name: str(folder / name) for name in ("switch", "pids")}
    return {
        "base": "outside/pg",
        "run": {"iterations": 30, "eval_every": 5, "eval_episodes": 2, "final_eval_episodes": 2},
        "env": {
            "factory": "tests.outside.games:Faulty",
            "kwargs": {"fault": fault, "after": after, **paths},
        },
        "alg": {"episodes_per_update": 2},
    }


@pytest.mark.slow
def test_a_run_whose_worker_died_resumes_to_the_same_result(tmp_path):
    config, out = faulty_run("dies", tmp_path, after=20), tmp_path / "run"
    with pytest.raises(InputError, match=r"(?s)worker died.*step 2.*saved at iteration 15;"):
        lio.train(config, {"run.env_workers": 2}, out=out)
    assert_all_gone(tmp_path / "pids")
    (tmp_path / "switch").rmdir()
    lio.train(config, {"run.env_workers": 3}, out=out, resume=True)
    assert_all_gone(tmp_path / "pids")
    assert rows(out) == rows(lio.train(config, out=tmp_path / "whole").path)


@pytest.mark.slow
def test_hung_workers_die_with_a_killed_run(tmp_path):
    config = faulty_run("hangs", tmp_path, after=0)
    script = (
        f"import lio; lio.train({config!r}, ['run.env_workers=1'], out={str(tmp_path / 'run')!r})"
    )
    with start_python("-c", script, cwd=ROOT) as process:
        while not any((tmp_path / "pids").iterdir()):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.2)
        time.sleep(5)
        process.send_signal(signal.SIGKILL)
    assert_all_gone(tmp_path / "pids")


def test_a_factory_must_be_named_and_make_new_environments():
    with pytest.raises(InputError, match=r"env\.factory=my_module:MyEnv"):
        built("outside")
    only = games.Leaving()
    with pytest.raises(InputError, match="a new environment at each call"):
        played_by(*built_on(lambda: only), episodes=2)


@pytest.mark.slow
def test_loading_a_run_does_not_run_its_script_again(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import lio, tests.outside.games as games\n"
        "class Mine(games.Leaving): pass\n"
        "print('started')\n"
        "small = ['run.compile=false', 'run.iterations=1', 'run.final_eval_episodes=1']\n"
        "run = lio.train('outside/pg', small, game=Mine)\n"
        "print(lio.load(run.path).compute_single_action([0], 2) in (0, 1))\n"
    )
    result = run_python("mine.py", cwd=tmp_path)
    assert (result.stdout.count("started"), result.stdout[-5:]) == (1, "True\n"), result.stderr
