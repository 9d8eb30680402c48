"""Invented files that reproduce faults which people meet, through the command."""

import json

import pytest

from tests.files import HAZARDS, PITFALLS, REFERENCE, TRAPS

CASES = [
    case | {"folder": folder}
    for folder in (PITFALLS, TRAPS, HAZARDS, REFERENCE / "found")
    if folder.exists()
    for case in json.loads((folder / "cases.json").read_text("utf-8"))
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["why"])
def test_pitfall(case, command, monkeypatch):
    monkeypatch.chdir(case["folder"])
    want, pricing = case["expect"], ["--predict", case["to_price"]] if "to_price" in case else []
    pricing += ["--check", case["paste"]] if "paste" in case else []
    status, out, err = command(case["file"], *case.get("args", []), *pricing, "--json")
    assert status in ((0, 2) if want.get("or_refused") else (0,)), err
    got = {"notes": [err]} if status else json.loads(out)
    for text in want.get("mentions", []):
        assert text in " ".join(got["notes"]).casefold()
    if status:
        return
    for key in want.keys() & {"target", "rows_used"}:
        assert got[key] == want[key]
    assert set(want.get("uses", [])) <= set(got["features"])
    assert not set(want.get("avoids", [])) & set(got["features"])
    if "held_out_r2_below" in want:
        assert got["scores"]["held_out"]["r_squared"] < want["held_out_r2_below"]
    if "held_out_r2_above" in want:
        assert got["scores"]["held_out"]["r_squared"] > want["held_out_r2_above"]
    if "causes" in want:
        assert got["check"]["causes"] == want["causes"]
        assert got["check"]["matches"] == (not want["causes"])
    rows = got.get("predictions", [])
    for row in rows:
        assert row["low"] is None or 0 < row["low"] <= row["estimate"] <= row["high"]
    for row, price in zip(rows, want.get("prices", []), strict="prices" in want):
        if price is None:
            assert row["estimate"] is None
            assert bool(row["note"])
        elif not (want.get("cautioned") and row["note"] and row["low"] is None):
            assert row["estimate"] == pytest.approx(price, rel=0.12)
