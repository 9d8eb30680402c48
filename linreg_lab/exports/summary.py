"""What the commands print: plain data for JSON, or text."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from linreg_core import Model, inference
from linreg_core.arrays import Floats
from linreg_core.ratios import Study
from linreg_core.validation import Scores
from linreg_lab.checking import views as checking_views
from linreg_lab.checking.check import Check
from linreg_lab.experiment.trial import Trial
from linreg_lab.explaining.trust import Segments, held_out_segments
from linreg_lab.explaining.views import errors as explaining_errors
from linreg_lab.explaining.views import remarks
from linreg_lab.explaining.views import trust as trust_views
from linreg_lab.exploring.views import notes
from linreg_lab.model.automatic.improving import Gain
from linreg_lab.model.automatic.starting import Start
from linreg_lab.model.fit import FittedModel
from linreg_lab.model.pricing.from_fit import predictor_of
from linreg_lab.model.pricing.predictor import Predictor
from linreg_lab.model.pricing.to_price import PricedRows
from linreg_lab.text.formats import number, unmarked
from linreg_lab.text.i18n import _
from linreg_lab.text.labels import TERM_KINDS
from linreg_lab.text.markup import Grid
from linreg_lab.text.years import date_of
from linreg_lab.training.diagnosis import diagnose, speedup
from linreg_lab.training.views import tables, verdicts
from linreg_lab.valuing.valuation import Valuation
from linreg_lab.valuing.views import estimates, house


@dataclass(frozen=True)
class Summary:
    trial: Trial
    start: Start
    priced: PricedRows | None = None
    improvement: dict[str, Gain] | None = None  # by kind of term; empty if nothing helped
    check: Check | None = None
    is_saved: bool = False
    valuations: Sequence[Valuation] = ()  # of the priced rows, if they are to be explained

    def as_data(self) -> dict[str, Any]:
        trial = self.trial
        design, problem, run = trial.design, trial.problem, trial.run

        def formula(model: Model) -> dict[str, Any]:
            coefficients = dict(zip(design.names, model.coefficients.tolist(), strict=True))
            return {"intercept": model.intercept, "coefficients": coefficients}

        errors = inference.standard_errors(problem)
        data = {
            "target": design.target.name,
            "features": list(design.encoder.variables),
            "rows_used": design.m,
            "scaling": problem.scaling.mode,
            "ridge": problem.ridge,
            "method": run.method.name,
            "beta": getattr(run.method, "beta", None),
            "alpha": run.alpha,
            "alpha_limit": trial.limit,
            "alpha_fastest": trial.fastest and trial.fastest.alpha,
            "condition_number": problem.condition_number,
            "iterations": run.iterations,
            "iterations_to_converge": run.iterations_to_converge,
            "status": run.status,
            "verdict": verdicts.verdict(trial),
            "theta": run.theta.tolist(),
            "cost": run.cost,
            "best_cost": problem.best_cost,
            "model": formula(trial.reached),
            "exact": formula(problem.exact),
            "standard_errors": None if errors is None else formula(Model(errors)),
            "notes": self._notes(),
        }
        if self.is_saved and (exposure := remarks.about_saving(trial.fit)):
            data["notes"] = [*self._notes(), exposure]
        if self.improvement is not None:
            data["improvements"] = [
                {"step": name, "gain": gain.share} for name, gain in self._gains()
            ]
        if design.spec.test_share:
            data["test_lines"] = (
                design.table.lines[design.test.rows].tolist() if design.test else []
            )
        if self.check:
            data["check"] = _check_as_data(self.check, trial)
        if self.priced:
            data["predictions"] = _predictions(self.priced, self.valuations)
        if scores := scores_as_data(trial.fit, self.priced):
            data["scores"] = scores
        if trial.fit.validation:
            data["segments"] = segments_as_data(held_out_segments(trial.fit))
        if self.priced and self.priced.scored:
            data["given_segments"] = segments_as_data(Segments.given(trial.predictor, self.priced))
        return data

    def as_text(self) -> str:
        trial = self.trial
        said, cure = verdicts.verdict(trial), diagnose(trial).cure
        if cure:
            said += f" [{verdicts.cure_label(cure)}]"
        elif faster := speedup(trial):
            options = (f"--{name} {value}" for name, value in faster[0].items() if value)
            said += f" [{verdicts.speedup_label(*faster)}, with {' '.join(options)}]"
        parts = [
            f"{trial.design.table.name}: {notes.size_line(trial.design)}\n"
            f"{verdicts.forecast_line(trial)}\n"
            f"{said}",
            "\n".join(f"{name}: {explaining_errors.bought(gain)}" for name, gain in self._gains()),
            _aligned(tables.coefficients(trial)),
        ]
        if self.check:
            parts[1:] = (
                checking_views.sentence(self.check, trial),
                checking_views.lines(self.check, trial),
            )
            if not self.priced:
                return _joined(parts, [])
        if trial.run.status != "diverged":
            parts.append(tables.formula(trial))
        if scored := tables.scores(trial.fit):
            heading = "" if trial.run.status == "converged" else _("Errors at the minimum") + "\n"
            parts.append(heading + _aligned(scored))
        if trial.fit.later:
            parts.append(house.tested(predictor_of(trial.fit)))
        if self.priced:
            parts.append(_prices(trial.predictor, self.priced, self.valuations))
        return _joined(parts, self._notes())

    def _gains(self) -> list[tuple[str, Gain]]:
        names = {kind: str(name) for kind, (name, _meaning) in TERM_KINDS.items()}
        gains = (self.improvement or {}).items()
        return [(names.get(kind) or _("Improve as a whole"), gain) for kind, gain in gains]

    def _notes(self) -> list[str]:
        found = notes.all_notes(self.trial.fit, self.trial.settings, self.start)
        if self.improvement == {}:
            found.append(_("Nothing clearly helps, so the model is unchanged."))
        if self.priced:
            found += _price_notes(self.trial.predictor, self.priced)
        return list(map(unmarked, found))


def _check_as_data(check: Check, trial: Trial) -> dict[str, Any]:
    difference = check.difference._asdict() if check.difference else None
    for side in ("given", "expected"):
        if difference and not math.isfinite(difference[side]):
            difference[side] = None
    return {
        "matches": check.outcome == "match",
        "outcome": check.outcome,
        "causes": check.causes,
        "explanations": [[slip.cause for slip in slips] for slips in check.explanations],
        "first_difference": difference,
        "verdict": checking_views.sentence(check, trial),
    }


def scores_as_data(fit: FittedModel | None, priced: PricedRows | None) -> dict[str, dict[str, Any]]:
    def scored(estimates: Floats, prices: Floats) -> dict[str, Any]:
        study = Study.of(estimates, prices)
        figures = asdict(study) if study else dict.fromkeys(f.name for f in fields(Study))
        scores = asdict(Scores.of(estimates, prices))
        if np.isnan(scores["r_squared"]):  # the prices are all equal
            scores["r_squared"] = None
        return scores | figures | {"houses": len(prices)}

    found = {}
    if fit and (validation := fit.validation):
        training, _held_out, baseline = map(asdict, validation.scores)
        held_out = scored(validation.out_of_fold, validation.actual)
        found = {"training": training, "held_out": held_out, "baseline": baseline}
    if fit and fit.split_scores and (test := fit.design.test):
        found["training"] = asdict(fit.split_scores[0])
        found["test"] = scored(test.estimates(fit.model), test.target.values[test.rows])
    if fit and (later := fit.later):
        since = date_of(later.since).isoformat()
        found["later"] = scored(later.estimates, later.actual) | {"since": since}
    return found | ({"given": scored(*priced.scored)} if priced and priced.scored else {})


def segments_as_data(found: Segments) -> list[dict[str, Any]]:
    return [
        {"by": by, **asdict(each), "label": trust_views.segment_label(each)}
        for by, segments in ((found.district, found.districts), ("estimate", found.bands))
        for each in segments
    ]


def prices_as_data(
    predictor: Predictor, priced: PricedRows, valuations: Sequence[Valuation]
) -> dict[str, Any]:
    data: dict[str, Any] = {
        "target": predictor.target.name,
        "features": list(predictor.encoder.variables),
        "notes": _price_notes(predictor, priced),
        "predictions": _predictions(priced, valuations),
    }
    if priced.scored:
        data["scores"] = scores_as_data(None, priced)
        data["given_segments"] = segments_as_data(Segments.given(predictor, priced))
    return data


def prices_as_text(
    predictor: Predictor, priced: PricedRows, valuations: Sequence[Valuation]
) -> str:
    return _joined([_prices(predictor, priced, valuations)], _price_notes(predictor, priced))


def _predictions(priced: PricedRows, valuations: Sequence[Valuation]) -> object:
    frame = estimates.results(priced).astype(object)
    frame = frame.rename(columns={estimates.SOLD_ABOVE: "over_estimate"})  # as the JSON has it
    rows = frame.where(frame.notna() & frame.ne(""), None).to_dict("records")
    for row, each in zip(rows, valuations, strict=False):
        if not math.isnan(each.price):
            row["typical"], row["reasons"] = each.reasons
        if each.design and (found := each.comparables):
            lines, prices = (
                each.design.table.lines[found.rows],
                each.design.target.values[found.rows],
            )
            row["comparables"] = [
                {
                    "line": int(line),
                    "price": price,
                    "adjusted": None if math.isnan(moved) else moved,
                }
                for line, price, moved in zip(lines, prices, found.adjusted, strict=True)
            ]
    return rows


def _prices(predictor: Predictor, priced: PricedRows, valuations: Sequence[Valuation]) -> str:
    found = estimates.results(priced)
    rows = [
        [str(line), *("" if pd.isna(value) else number(value) for value in figures), note]
        for line, *figures, note in found.itertuples(index=False)
    ]
    parts = [
        _aligned(Grid([*found.columns[:-1], ""], rows), notes_last=True),
        estimates.about_given(priced),
    ]
    if priced.scored and (study := trust_views.ratio_study(*priced.scored)):
        parts.append(_aligned(study))
    parts += map(_aligned, trust_views.segment_tables(Segments.given(predictor, priced)).values())
    for line, each in zip(found["line"], valuations, strict=False):
        if not math.isnan(each.price):
            steps = [[step.label, step.figure] for step in house.waterfall(each)]
            parts.append(_aligned(Grid([_("Line {line}", line=line), ""], steps)))
        if grid := house.comparables(each):
            parts.append(_aligned(Grid(grid.header, [[*map(unmarked, row)] for row in grid.rows])))
    return _joined(parts, [])


def _price_notes(predictor: Predictor, priced: PricedRows) -> list[str]:
    found = [notes.about_encoding(priced.table), *notes.about_sheets(priced.table)]
    return [
        *filter(None, found),
        *estimates.about_priced(priced),
        *estimates.about_later(predictor, priced.estimates),
        *estimates.about_prices(predictor),
        *estimates.about_medians(predictor),
    ]


def _joined(parts: list[str], said: list[str]) -> str:
    return "\n\n".join(filter(None, [*parts, "\n".join(f"- {note}" for note in said)]))


def _aligned(grid: Grid, notes_last: bool = False) -> str:
    table = [grid.header, *grid.rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    left = {*range(grid.labels), len(widths) - 1} if notes_last else range(grid.labels)
    return "\n".join(
        "  ".join(
            cell.ljust(widths[j]) if j in left else cell.rjust(widths[j])
            for j, cell in enumerate(row)
        ).rstrip()
        for row in table
    )
