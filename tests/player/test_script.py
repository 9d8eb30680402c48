import os
import random
import shutil
import subprocess

import numpy as np
import pytest

from linreg_core import MODES
from linreg_lab.player.scene import to_json
from linreg_lab.training.progress import pictured
from linreg_lab.training.views.scenes import shown_parameters, training_runs, training_scene
from scripts import contract
from tests.files import ROOT
from tests.tables import trial
from tests.towns import saved, town


def test_the_declarations_match_the_scene():
    """On a failure, run `python -m scripts.contract`; `tsc` then finds what the script lacks."""
    assert contract.DECLARATIONS.read_text("utf-8") == contract.declarations()


def vector(found):
    """A scene with its runs, and what numpy says of that run."""
    run, houses, problem = found.run, pictured(found.basis), found.problem
    rows = np.unique(np.linspace(0, len(run.steps) - 1, 5).astype(int))
    shown = shown_parameters(found)
    return {
        "name": repr(found.settings.descent),
        "scene": training_scene(found),
        "runs": training_runs(found),
        "last": run.iterations,
        "needed": run.iterations_to_converge,
        "steps": run.steps[rows],
        "costs": run.costs[rows],
        "thetas": run.thetas[rows][:, shown],
        "moves": run.moves[rows][:, shown],
        "meanErrors": houses.mean_errors(problem.scaling.unscale(run.thetas[rows])),
    }


def vectors():
    rng = random.Random(0)
    features = ("area", "age", "lot", "kind")
    for seed in range(6):
        base = trial(saved(town(80, seed)), features=features, log_target=seed % 2 == 1)
        for scaling in MODES:
            usual = base.varied(scaling=scaling, ridge=rng.choice([0.0, 3.0]))
            stop = rng.choice([{}, {}, {"iterations": rng.randrange(3_000)}, {"epsilon": 1e-3}])
            share = rng.choice([1e-4, 0.1, 0.5, 0.99, 1.01, 3, 1e60])
            start = {"seed": rng.choice([None, 1]), "scale_target": rng.random() < 0.3}
            yield vector(usual.varied(alpha=share * usual.limit, **stop, **start))
        for how in ({"method": "adam"}, {"method": "momentum"}, {"batch_size": 8}):
            yield vector(base.varied(iterations=40, **how))


@pytest.mark.skipif(not (shutil.which("node") or os.environ.get("CI")), reason="it needs Node.js")
def test_the_players_pure_parts(tmp_path):
    (tmp_path / "vectors.json").write_text(to_json(list(vectors())), "utf-8")
    done = subprocess.run(
        ["node", "--test", "tests/player/player.test.js"],
        cwd=ROOT,
        env=os.environ | {"VECTORS": str(tmp_path / "vectors.json")},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stdout
