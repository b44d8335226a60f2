"""The package as users install it, away from the checkout."""

import subprocess
import sys

import pytest

from tests.helpers import ROOT, run_python


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_lio_trains_in_any_folder(tmp_path, source):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, ROOT], check=True)
        (target,) = tmp_path.glob("*.whl")
    subprocess.run(
        [*pip, "install", "--no-deps", "--target", tmp_path / "site", target], check=True
    )

    work = tmp_path / "work"
    work.mkdir()
    for name in ("env", "alg", "plot"):  # a user's own modules shadow nothing
        (work / f"{name}.py").write_text("raise SystemExit('shadowed')")
    env = {"PYTHONPATH": f"{tmp_path / 'site'}:{work}"}
    command = [
        tmp_path / "site" / "bin" / "lio",
        "train",
        "--config",
        "quick",
        "run.iterations=250",
    ]
    result = run_python(*command, cwd=work, env=env)
    assert result.returncode == 0, result.stderr
    assert (work / "results" / "quick" / "curves.png").exists()
    study = "study --config ipd --methods no_incentives --out study run.seeds=1 run.iterations=1"
    result = run_python(command[0], *study.split(), "run.compile=false", cwd=work, env=env)
    assert result.returncode == 0, result.stderr
    assert "<td>no_incentives</td>" in (work / "study" / "report.html").read_text()
    where = run_python("-c", "import lio.alg; print(lio.alg.__file__)", cwd=work, env=env).stdout
    assert where.startswith(str(tmp_path / "site"))
