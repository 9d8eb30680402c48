"""Where test files live. Other people's data stays outside the repository."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
FORMS = ROOT / "tests" / "data" / "forms"
PITFALLS = ROOT / "tests" / "data" / "pitfalls"
TRAPS = ROOT / "tests" / "data" / "traps"
HAZARDS = ROOT / "tests" / "data" / "hazards"
REFERENCE = Path(os.environ.get("LINREG_REFERENCE_DATA", ROOT.parent / "shared" / "data"))


def reference(name):
    if not (REFERENCE / name).exists():
        pytest.skip("the reference data is not present (see docs/architecture.md)")
    return REFERENCE / name
