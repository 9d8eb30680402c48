import os
import shutil
import subprocess

import pytest

from scripts import contract
from tests.files import ROOT


def test_the_declarations_match_the_scene():
    """On a failure, run `python -m scripts.contract`; `tsc` then finds what the script lacks."""
    assert contract.DECLARATIONS.read_text("utf-8") == contract.declarations()


@pytest.mark.skipif(not (shutil.which("node") or os.environ.get("CI")), reason="it needs Node.js")
def test_the_players_pure_parts():
    command = ["node", "--test", "tests/player/player.test.js"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout
