"""`fit` and `load`, and what they return."""

import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from linreg_core import DataError, Run
from linreg_lab.comparing import race
from linreg_lab.experiment import edits, parameters, presets
from linreg_lab.experiment.experiment import Experiment
from linreg_lab.experiment.settings import DescentSpec, Settings
from linreg_lab.experiment.trial import Trial
from linreg_lab.explaining.trust import Segments, held_out_segments
from linreg_lab.explaining.views.remarks import about_saving
from linreg_lab.exploring.views.notes import all_notes
from linreg_lab.exports import files
from linreg_lab.exports.report import report
from linreg_lab.exports.summary import scores_as_data, segments_as_data
from linreg_lab.model import fit as fitted
from linreg_lab.model.pricing.changes import Change, price_change
from linreg_lab.model.pricing.exposure import shareable
from linreg_lab.model.pricing.from_fit import predictor_of
from linreg_lab.model.pricing.predictor import Predictor
from linreg_lab.model.pricing.to_price import FileToPrice, PricedRows, price_table
from linreg_lab.model.terms.variables import Category, Vocabulary
from linreg_lab.notebook import partitions
from linreg_lab.notebook.settings import DESCENT, MODEL, answerable, changes
from linreg_lab.reading.categories import level_finder
from linreg_lab.reading.entries import figure
from linreg_lab.reading.frames import column_name, frame_table
from linreg_lab.reading.table import no_such_column, unique_names
from linreg_lab.reading.typed import table_frame
from linreg_lab.text import markup
from linreg_lab.text.formats import rounded, unmarked
from linreg_lab.text.years import span_of
from linreg_lab.training.views.tables import formula
from linreg_lab.valuing.reasons import reasons
from linreg_lab.valuing.valuation import Valuation
from linreg_lab.valuing.views import estimates
from linreg_lab.valuing.views.house import about_comparables, tested
from linreg_lab.valuing.views.sheet import sheets

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

__all__ = ["DataError", "Fit", "SavedModel", "fit", "load"]

Houses = pd.DataFrame | files.Name


def fit(
    data: Any, target: str | None = None, features: Iterable[str] | None = None, **settings: Any
) -> "Fit":
    """Fit a model of the price.

    What is not named is chosen as on the page.

    Parameters
    ----------
    data : pandas or Dask DataFrame, or path
        The houses, one in each row.
    target : str, optional
        The name of the column to predict.
    features : iterable of str, optional
        The columns to predict it from. They are then used as they are, with no cleaning.
    **settings
        A link's settings, with underscores, as in `log_target=True`.

    Returns
    -------
    Fit
        The model at its minimum.

    Raises
    ------
    DataError
        If the data gives no fit. The message says why.
    """
    if isinstance(target, pd.Series | np.ndarray):
        raise TypeError("`target` is the name of a column of `data`.")
    if features is not None:
        names = [features] if isinstance(features, str) else features
        settings["feature"] = list(map(column_name, names))
    given = {**settings, "target": None if target is None else column_name(target)}
    chosen, parts = Settings().changed(**changes(given, MODEL)), None
    if partitions.is_dask(data):
        if chosen.model.test_share:
            raise DataError("A test set needs the rows at hand, so not a Dask DataFrame.")
        parts = partitions.Partitions(data)
        experiment = Experiment.open("DataFrame", parts.sample().with_all_parts(), chosen)
    elif isinstance(data, pd.DataFrame):
        table = frame_table(data, "DataFrame").with_all_parts()
        experiment = Experiment.open("DataFrame", table, chosen)
    else:
        experiment = Experiment.open(_path(data).name, files.contents(data), chosen)
    for name in experiment.missing_columns:
        raise no_such_column(name, experiment.parsed.names)
    with answerable():
        if (
            settings.get("log_target") is not None
            and experiment.settings.model.log_target != chosen.model.log_target
        ):
            experiment = edits.change(experiment, log_target=False, shapes=chosen.model.shapes)
        return Fit(experiment, parts, may_add_columns=chosen.model.features is None)


def load(path: files.Name) -> "SavedModel":
    """Open a model that `Fit.save`, the page or the command wrote.

    Parameters
    ----------
    path : str or path
        The saved model.

    Returns
    -------
    SavedModel
        A model that prices houses without its training file.
    """
    return SavedModel(files.read_model(path))


def _path(data: Any) -> Path:
    try:
        return Path(data)
    except TypeError:
        kind = f"{type(data).__module__.partition('.')[0]}.{type(data).__name__}"
        raise TypeError(f"Give a pandas DataFrame or a path, not a {kind}.") from None


def _index(houses: Houses, priced: PricedRows) -> "pd.Index[Any]":
    lines = pd.Index(priced.table.lines[priced.rows], name="line")
    return houses.index if isinstance(houses, pd.DataFrame) else lines


class Pricing:
    """What a fit and a saved model both do."""

    @property
    def predictor(self) -> Predictor:
        raise NotImplementedError

    def predict(self, houses: Houses, **reading: Any) -> pd.DataFrame:
        """Price houses.

        Columns are matched by name.

        Parameters
        ----------
        houses : DataFrame or path
            The houses to price, one in each row.
        **reading
            How to read them, as in `decimal="comma"`.

        Returns
        -------
        DataFrame
            `estimate`, `low`, `high` and `note`, with the houses' index.
        """
        if isinstance(houses, pd.DataFrame) and not len(houses):
            return pd.DataFrame(index=houses.index, columns=["estimate", "low", "high", "note"])
        priced = self._priced(houses, **reading)
        for note in (
            *estimates.about_priced(priced),
            *estimates.about_later(self.predictor, priced.estimates),
        ):
            warnings.warn(note, stacklevel=2)
        return estimates.results(priced)[["estimate", "low", "high", "note"]].set_axis(
            _index(houses, priced)
        )

    def explain(self, houses: Houses, **reading: Any) -> pd.DataFrame:
        """Say how each column moves each house's price from the typical house's.

        Parameters
        ----------
        houses : DataFrame or path
            The houses to price, one in each row.
        **reading
            How to read them, as for `predict`.

        Returns
        -------
        DataFrame
            The `typical` price and each column's share. A row adds up to its estimate.
        """
        priced = self._priced(houses, **reading)
        base, parts = reasons(self.predictor, priced.houses)
        sums = np.column_stack([np.full(len(priced.rows), base), *parts.values()])
        sums[np.isnan(priced.estimates.price)] = np.nan
        return pd.DataFrame(
            sums, _index(houses, priced), [unique_names([*parts, "typical"])[-1], *parts]
        )

    def comparables(self, house: Houses, **reading: Any) -> pd.DataFrame:
        """Find the five sales that are most like one house.

        Parameters
        ----------
        house : DataFrame or path
            A table of one row.
        **reading
            How to read it, as for `predict`.

        Returns
        -------
        DataFrame
            The sales, by line, with their prices `adjusted` to the house.
        """
        valuation, *others = self._valuations(house, reading)
        if others:
            raise DataError("Give one house, as a DataFrame of one row.")
        if not (design := valuation.design) or not (found := valuation.comparables):
            raise DataError(
                about_comparables(valuation) or estimates.cautions(valuation.estimates)[0]
            )
        frame = table_frame(design.table, found.rows)
        return frame.assign(**{unique_names([*frame.columns, "adjusted"])[-1]: found.adjusted})

    def sheet(self, houses: Houses, path: files.Name, **reading: Any) -> None:
        """Write a valuation sheet for each house, as one HTML file to print.

        Parameters
        ----------
        houses : DataFrame or path
            The houses to price, one in each row.
        path : str or path
            The file to write.
        **reading
            How to read the houses, as for `predict`.
        """
        files.write_page(path, sheets(self._valuations(houses, reading)))

    def scores(self, houses: Houses | None = None, **reading: Any) -> pd.DataFrame:
        """Measure the errors, with the ratio study.

        Parameters
        ----------
        houses : DataFrame or path, optional
            Further houses with prices, to score the model on.
        **reading
            How to read them, as for `predict`.

        Returns
        -------
        DataFrame
            A row for each test: held out, on the latest sales, and on `houses`.
        """
        priced = None if houses is None else self._priced(houses, **reading)
        if priced and not priced.scored:
            raise DataError(f"No house has both an estimate and a “{self.predictor.target.name}”.")
        own = self if isinstance(self, fitted.FittedModel) else None
        return pd.DataFrame.from_dict(scores_as_data(own, priced), orient="index")

    def segments(self, houses: Houses | None = None, **reading: Any) -> pd.DataFrame:
        """Measure the errors by district and by price band, each with the worst first.

        Parameters
        ----------
        houses : DataFrame or path, optional
            Houses with prices; by default the training rows, held out.
        **reading
            How to read them, as for `predict`.

        Returns
        -------
        DataFrame
            A row for each segment, with its errors and the share in the 90% range.
        """
        if houses is not None:
            found = Segments.given(self.predictor, self._priced(houses, **reading))
        elif isinstance(self, fitted.FittedModel):
            found = held_out_segments(self)
        else:
            raise DataError("A saved model holds no sales, so give it houses with prices.")
        return pd.DataFrame(segments_as_data(found))

    def _valuations(self, houses: Houses, reading: dict[str, Any]) -> list[Valuation]:
        design = self.design if isinstance(self, fitted.FittedModel) else None
        return Valuation.of_rows(self.predictor, design, self._priced(houses, **reading))

    def _priced(self, houses: Houses, **reading: Any) -> PricedRows:
        options = Settings().changed(**changes(reading, parameters.READING_TO_PRICE)).reading
        with answerable():
            if isinstance(houses, pd.DataFrame):
                return price_table(self.predictor, frame_table(houses, "DataFrame"), options)
            file = FileToPrice(_path(houses).name, files.contents(houses), options)
            return file.priced(self.predictor)


class SavedModel(Pricing):
    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor
        self.target, self.features = predictor.target.name, list(predictor.encoder.variables)

    @property
    def predictor(self) -> Predictor:
        return self._predictor

    def __repr__(self) -> str:
        return f"A saved model of {self.target} from {', '.join(self.features)}"


class Fit(fitted.FittedModel, Pricing):
    """The fit that the pages and the command use, with DataFrames, figures and a summary."""

    def __init__(
        self, experiment: Experiment, parts: partitions.Partitions | None, may_add_columns: bool
    ) -> None:
        own, how = experiment.fit(), experiment.settings
        if parts:
            basis = fitted.Basis(own.design, parts.reduce(own.design), own.basis.relearn)
            own = basis.fit(how.descent.scaling, how.model.ridge)
        super().__init__(own.basis, own.problem)
        self._experiment, self._parts, self._may_add_columns = experiment, parts, may_add_columns
        self.target, self.features = self.design.target.name, list(self.design.encoder.variables)
        self.rows_used = self.problem.data.m

    @property
    def predictor(self) -> Predictor:
        return predictor_of(self)

    @property
    def coefficients(self) -> "pd.Series[float]":
        """The intercept and a θ for each model column, in the data's units."""
        index = ["intercept", *self.design.names]
        return pd.Series(self.model.theta, index, name=self.design.target_name)

    @property
    def notes(self) -> list[str]:
        """What was left out or assumed."""
        found = all_notes(self, self._experiment.settings, self._experiment.start)
        if self.rows_used != self.design.m:
            found.insert(0, f"These notes are of a sample of {self.design.m:,} rows.")
        return [*map(unmarked, found), *estimates.about_medians(self.predictor)]

    def improve(self) -> "Fit":
        """Add every candidate term, and return that model if it is better.

        This one stays as it is.
        """
        experiment = presets.improved(self._experiment, self._may_add_columns)[0]
        return Fit(experiment, self._parts, self._may_add_columns)

    def effect(self, column: str, start: Any, end: Any) -> Change:
        """Measure what a change in one column does to the typical house's price.

        Parameters
        ----------
        column : str
            One of the features.
        start, end : number or str
            Its value before and after.

        Returns
        -------
        Change
            `(change, low, high)` in money, with a 95% interval.
        """
        column = column_name(column)
        if not (variable := self.design.encoder.variables.get(column)):
            raise DataError(f"“{column}” is not one of the features: {', '.join(self.features)}.")

        def position(value: Any) -> float | str:
            if isinstance(variable, Vocabulary):
                return str(value)
            if not isinstance(variable, Category):
                is_date = variable.source.kind == "date"
                number = span_of(str(value)[:10])[0] if is_date else figure(str(value))
                if number < 0 <= variable.low:
                    raise DataError(f"“{column}” is never negative in training.")
                return number
            if (found := level_finder(variable.labels)(str(value))) is None:
                raise DataError(f"The model has no price for “{value}” in “{column}”.")
            return found

        return price_change(self, {column: np.array([position(start), position(end)])})

    def save(self, path: files.Name) -> None:
        """Write the model to `path` as JSON, for `load`, the page or the command."""
        files.write_model(path, shareable(self))
        if exposure := about_saving(self):
            warnings.warn(exposure, stacklevel=2)

    def report(self, path: files.Name) -> None:
        """Write the report to `path`, as one HTML file that works offline and prints."""
        files.write_page(path, report(self._trial(), self._experiment))

    def descend(
        self, alpha: float | None = None, iterations: int | None = None, **settings: Any
    ) -> Run:
        """Run gradient descent towards this minimum.

        Parameters
        ----------
        alpha : float, optional
            The learning rate; by default one that suits the data.
        iterations : int, optional
            Take exactly this many steps; by default, run until converged.
        **settings
            A link's settings for descent, as in `scaling="minmax"`.

        Returns
        -------
        Run
            The history of θ and J, and the verdict.
        """
        return self._trial(alpha=alpha, iterations=iterations, **settings).whole_run

    def plot_cost(
        self, alpha: float | None = None, iterations: int | None = None, **settings: Any
    ) -> "Figure":
        """Plot J against the iteration, for the run that `descend` gives with these arguments."""
        return self._figure([self.descend(alpha, iterations, **settings)])

    def plot_race(self, rates: Sequence[float] | None = None, **settings: Any) -> "Figure":
        """Plot several learning rates side by side.

        Parameters
        ----------
        rates : sequence of float, optional
            The rates; by default seven around the best.
        **settings
            As for `descend`.

        Returns
        -------
        plotly Figure
            A curve for each rate.
        """
        alphas = (
            race.ladder_for(self._trial(**settings))
            if rates is None
            else np.atleast_1d(rates).tolist()
        )
        if not alphas:
            raise DataError("Give at least one rate.")
        return self._figure([self.descend(alpha, **settings) for alpha in alphas])

    def _figure(self, runs: list[Run]) -> "Figure":
        from linreg_lab.notebook.figures import cost_figure

        return cost_figure(runs, self.design.target_name)

    def _trial(self, **given: Any) -> Trial:
        settings, asked = self._experiment.settings, changes(given, DESCENT)
        if "method" in asked:  # Improve's β was for momentum
            settings = settings.changed(beta=DescentSpec().beta)
        settings = settings.changed(**asked)
        if self.problem.ridge and settings.descent.scaling != self.problem.scaling.mode:
            raise DataError("With ridge the minimum depends on the scaling, so give that to fit().")
        if settings.descent.batch_size and self.rows_used != self.design.m:
            raise DataError("Mini-batches need the rows at hand, so not a Dask DataFrame.")
        return Trial.of(self.basis, settings)

    def _summary(self) -> list[str]:
        lines = [f"A fit of {self.target} to {self.rows_used:,} rows", formula(self)]
        if self.validation:
            _training, error, guess = (rounded(each.mae, 3) for each in self.validation.scores)
            lines.append(f"Mean error on held-out houses: {error}; by guessing the mean: {guess}")
        return [*lines, tested(self.predictor)] if self.later else lines

    def __repr__(self) -> str:
        return "\n".join([*self._summary(), *(f"- {note}" for note in self.notes)])

    def _repr_html_(self) -> str:
        """MathJax is told to keep off, since names may hold a $."""
        body = "".join(markup.paragraph(line, "") for line in self._summary())
        return (
            f'<div class="tex2jax_ignore mathjax_ignore">{body}{markup.bullets(self.notes)}</div>'
        )
