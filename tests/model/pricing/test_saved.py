"""Saved models are stored data. tests/data/models has one of each version, with its prices."""

import errno
import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_core import DataError
from linreg_lab.command import main
from linreg_lab.model.pricing import saved
from linreg_lab.model.pricing.to_price import FileToPrice
from tests import towns
from tests.files import ROOT, reference

MODELS = ROOT / "tests" / "data" / "models"
HEADER = (MODELS / "houses.csv").read_text().split()[0]
VERSION_1 = (MODELS / "version-1.json").read_bytes()


@pytest.fixture
def predict(capsys):
    def run(model, houses):
        assert main(["predict", str(model), str(houses), "--json"]) == 0
        return json.loads(capsys.readouterr().out)["predictions"]

    return run


def test_version_1_gives_the_prices_that_it_gave(predict, save):
    expected = json.loads((MODELS / "version-1-prices.json").read_text("utf-8"))
    estimates = predict(MODELS / "version-1.json", MODELS / "houses.csv")
    slip, _absurd = estimates.pop(3), expected.pop(3)  # an area of 9000, where the largest was 249
    (gap,) = predict(MODELS / "version-1.json", save(f"{HEADER}\n,1,100,barn,51.1,-0.8,2021-01-01"))
    assert slip["estimate"] == pytest.approx(gap["estimate"])
    assert "counts as a gap" in slip["note"]
    for found, row in zip(estimates, expected, strict=True):
        assert {**found, "note": bool(found["note"])} == pytest.approx(
            {**row, "note": bool(row["note"])}
        )


def test_version_1_is_written_again_with_all_that_it_had():
    def within(old, new):
        if isinstance(old, dict):
            return all(within(value, new[key]) for key, value in old.items())
        return all(map(within, old, new)) if isinstance(old, list) else old == new

    assert within(
        json.loads(VERSION_1) | {"version": saved.VERSION},
        json.loads(saved.save(saved.load(VERSION_1))),
    )


def test_a_saved_model_prices_as_the_fit_did_and_does_not_grow_with_the_rows(
    fit, predict, save, tmp_path
):
    houses, sizes = MODELS / "houses.csv", []
    for m, options in ((600, ["--improve", "--keep=area<250"]), (300, []), (3000, [])):
        model = tmp_path / "model.json"
        found = fit(
            save(towns.saved(towns.town(m))), *options, "--save", model, "--predict", houses
        )
        assert predict(model, houses) == found["predictions"]
        sizes.append(model.stat().st_size)
    assert sizes[2] < 1.5 * sizes[1]


def test_saving_replaces_only_a_model(refusal, save):
    path = save(towns.saved(towns.town(50)))
    assert "is not replaced" in refusal(path, "--save", path)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (VERSION_1[:-9], "damaged"),
        (b"[1]", "not a saved model"),
        (b"[" * 100_000, "not a saved model"),
        (VERSION_1.replace(b'"version":1', b'"version":99'), "newer linreg-lab"),
    ],
    ids=["cut", "other", "deep", "newer"],
)
def test_a_file_that_cannot_be_opened_says_why(data, cause):
    with pytest.raises(DataError, match=cause):
        saved.load(data)


@settings(max_examples=300)
@given(st.data(), st.sampled_from([None, "x", -1, 1e308, [], {}, [1], True, float("nan")]))
def test_any_damage_gives_prices_or_a_message(data, junk):
    version = data.draw(st.sampled_from("123"))
    node = whole = json.loads((MODELS / f"version-{version}.json").read_bytes())
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 5))):
            break
        node = node[key]
    node[key] = junk
    try:
        name = "houses.csv" if version == "1" else "version-2-houses.csv"
        houses = FileToPrice(name, (MODELS / name).read_bytes())
        outcome = len(houses.priced(saved.load(json.dumps(whole).encode())).rows)
    except DataError as error:
        outcome = str(error)[-1]
    assert outcome in (5, ".")


@pytest.mark.parametrize(
    ("told", "cause"),
    [("area=category", "as a number"), ("kind=number", "as a category"), ("x=date", "no column")],
)
def test_a_type_that_the_model_cannot_use_is_refused(told, cause, capsys):
    files = str(MODELS / "version-1.json"), str(MODELS / "houses.csv")
    assert main(["predict", *files, "--type", told]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: whole["model"]["theta"].__setitem__(1, True),
        lambda whole: whole["model"]["theta"].__setitem__(1, "12"),
        lambda whole: whole["range"].update(
            below=whole["range"]["above"], above=whole["range"]["below"]
        ),
        lambda whole: whole["range"]["knots"].append(0),
        lambda whole: whole["encoder"]["terms"][0]["of"].update(low=249, high=40),
        lambda whole: whole["encoder"]["terms"][0]["of"].update(low=True),
        lambda whole: whole["encoder"]["terms"][2]["knots"].reverse(),
    ],
)
def test_damage_that_would_give_wrong_prices_is_refused(damage):
    damage(whole := json.loads(VERSION_1))
    with pytest.raises(DataError, match="damaged"):
        saved.load(json.dumps(whole).encode())


@pytest.mark.parametrize("name", ["sacramento", "tehran-2"], ids=["version 1", "version 2"])
def test_a_released_model_gives_its_released_prices(predict, name):
    expected = json.loads(reference(f"saved/{name}.prices.json").read_text())
    found = predict(reference(f"saved/{name}.model.json"), reference(expected["file"]))
    estimates = [row["estimate"] for row in found[: len(expected["estimates"])]]
    assert estimates == pytest.approx(expected["estimates"])


def test_a_save_that_fails_leaves_the_old_model(refusal, save, monkeypatch):
    file, model = save(towns.saved(towns.town(50))), save(VERSION_1, "model.json")
    assert "Cannot read" in refusal(file, "--save", model, "--check", "no such file")

    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in refusal(file, "--save", model)
    assert (model.read_bytes(), {*model.parent.iterdir()}) == (VERSION_1, {file, model})


def test_a_file_that_only_mentions_the_format_is_not_replaced(refusal, save):
    notes = save('{"about": "my linreg-lab model"}', "notes.json")
    assert "is not replaced" in refusal(save(towns.saved(towns.town(50))), "--save", notes)


def test_no_lone_house_is_saved_by_default_and_a_named_one_is_told_of(command, fit, save, tmp_path):
    table = towns.town(150) | {"pool": [30] + [0] * 149}
    table["kind"][7] = "fort"
    file, model = save(towns.saved(table)), tmp_path / "model.json"
    assert {"kind", "pool"} & set(fit(file, "--save", model)["features"]) == {"kind"}
    assert b"fort" not in model.read_bytes()
    _, _, told = command(
        file, "--save", model, *(f"--feature={n}" for n in ("area", "kind", "pool"))
    )
    assert "fitted without them. Lines: 2, 9." in told
    assert b"fort" not in model.read_bytes()


def relisted(listings):
    table = towns.town(150) | {"pool": [0] * 7 + [30] + [0] * 142}
    table["kind"][7], table["kind"][20:22] = "fort", "mill"
    return towns.saved({n: [*cells, *[cells[7]] * (listings - 1)] for n, cells in table.items()})


@pytest.mark.parametrize("listings", [2, 3, 5])
def test_a_house_that_is_listed_again_is_still_one_house(command, fit, save, tmp_path, listings):
    file, model = save(relisted(listings)), tmp_path / "model.json"
    assert "Lines: 9, 152" in command(file, "--save", model)[2]
    assert b"fort" not in model.read_bytes()
    assert b"mill" in model.read_bytes()
    named = (f"--feature={name}" for name in ("area", "kind", "pool"))
    assert "Lines: 9, 152" in command(file, "--save", model, *named)[2]
    assert b"fort" not in model.read_bytes()


def test_two_houses_at_one_price_are_two_houses(fit, save):
    table = towns.town(150)
    table["kind"][7:9], table["price"][7:9] = "fort", table["price"][7:9].mean().round()
    found = fit(save(towns.saved(table)))
    assert found["rows_used"] == 150
    assert "kind" in found["features"]


@pytest.mark.parametrize("version", [2, 3])
def test_later_versions_give_the_prices_that_they_gave(predict, version):
    expected = json.loads((MODELS / f"version-{version}-prices.json").read_text("utf-8"))
    found = predict(MODELS / f"version-{version}.json", MODELS / "version-2-houses.csv")
    for row, old in zip(found, expected, strict=True):
        assert [row[key] for key in ("estimate", "low", "high")] == pytest.approx(old)
