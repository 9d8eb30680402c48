"""A Dask DataFrame: terms are learned on a sample, and each partition is reduced where it lives."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd

from linreg_core import Reduction
from linreg_core.robust import Weighing
from linreg_lab.model.automatic.suspects import MOST_EXTREMES
from linreg_lab.model.design import Design, complete_rows, kept_rows
from linreg_lab.model.spec import ModelSpec
from linreg_lab.model.terms.encoder import Encoder
from linreg_lab.model.terms.parts import parts_of
from linreg_lab.reading.compound import whole_and_part
from linreg_lab.reading.frames import frame_table, with_named_index
from linreg_lab.reading.options import ReadOptions
from linreg_lab.reading.table import Table

SAMPLE_ROWS = 200_000
MERGED_AT_ONCE = 8


def is_dask(data: object) -> bool:
    return hasattr(data, "to_delayed") and hasattr(data, "iterrows")


class Partitions:
    def __init__(self, frame: Any) -> None:
        dask = import_module("dask")
        self._parts = frame.to_delayed()
        lengths = dask.compute(*map(dask.delayed(len), self._parts))
        self._first_lines = (2 + np.cumsum([0, *lengths])).tolist()
        self.rows = sum(lengths)

    def sample(self) -> Table:
        """Take a fair sample, and every column's extremes, among which any slips will be.

        The rows keep the lines that they have in the whole.
        """
        dask = import_module("dask")
        share = SAMPLE_ROWS / max(self.rows, 1)
        parts = [
            dask.delayed(_by_line)(*each)
            for each in zip(self._parts, self._first_lines, strict=False)
        ]
        extremes = _in_a_tree([dask.delayed(_extremes)([part]) for part in parts], _extremes)
        samples = [dask.delayed(_sample)(part, share) for part in parts]
        *fair, extreme = dask.compute(*samples, extremes if share < 1 else None)
        frame = pd.concat([*fair, extreme])
        lines, first = np.unique(frame.index.to_numpy(), return_index=True)
        added = np.flatnonzero(first >= sum(map(len, fair)))
        return replace(frame_table(frame.iloc[first], "DataFrame"), lines=lines, extremes=added)

    def reduce(self, design: Design) -> Reduction:
        table, delayed = design.table, import_module("dask").delayed
        columns = [table[name] for name in design.spec.columns]
        types = {column.name: column.convention or column.kind for column in columns}
        units = {column.name: column.unit for column in columns if column.kind == "number"}
        reading = replace(table.options, types=types, units=units)  # as the sample was read
        names = [*design.names, design.target_name]
        weighing = design.tuning.weighing if design.tuning else None
        job = _Job(table.file_names, reading, design.spec, design.encoder, names, weighing)
        parts = [
            delayed(job.reduce)(*each) for each in zip(self._parts, self._first_lines, strict=False)
        ]
        data: Reduction = _in_a_tree(parts, _merged).compute()
        return data


def _in_a_tree(parts: list[Any], merge: Callable[[list[Any]], Any]) -> Any:
    """Merge delayed results a few at a time, so that no worker holds them all."""
    delayed = import_module("dask").delayed
    while len(parts) > 1:
        starts = range(0, len(parts), MERGED_AT_ONCE)
        parts = [delayed(merge)(parts[i : i + MERGED_AT_ONCE]) for i in starts]
    return parts[0]


def _by_line(frame: pd.DataFrame, first_line: int) -> pd.DataFrame:
    return with_named_index(frame).set_axis(first_line + np.arange(len(frame)))


def _sample(frame: pd.DataFrame, share: float) -> pd.DataFrame:
    rng = np.random.default_rng(frame.index[0] if len(frame) else 0)
    return frame.iloc[np.flatnonzero(rng.random(len(frame)) < share)]


def _extremes(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """Keep the rows that have the least or the greatest numbers of any column."""
    frame = pd.concat(frames)
    if len(frame) <= 2 * MOST_EXTREMES:
        return frame
    rows = [np.empty(0, dtype=np.int64)]
    for _name, column in frame.items():
        if column.dtype.kind in "iuf":
            values = column.to_numpy(float, na_value=np.nan)
        else:
            table = frame_table(column.to_frame("cells"), "")
            values = table["cells"].values if table.kind("cells") == "number" else np.empty(0)
        for signed in (values, -values) if len(values) else ():
            rows.append(np.argpartition(signed, MOST_EXTREMES)[:MOST_EXTREMES])  # gaps come last
    return frame.iloc[np.unique(np.concatenate(rows))]


def _merged(parts: list[Reduction | None]) -> Reduction | None:
    total = None
    for part in filter(None, parts):
        total = total.merge(part) if total else part
    return total


@dataclass(frozen=True)
class _Job:
    """All that a worker needs. It holds no rows."""

    file_names: list[str]
    reading: ReadOptions
    spec: ModelSpec
    encoder: Encoder
    names: list[str]
    weighing: Weighing | None

    def reduce(self, frame: pd.DataFrame, first_line: int) -> Reduction | None:
        if frame.empty:
            return None
        table = replace(frame_table(frame, ""), lines=first_line + np.arange(len(frame)))
        parts = (whole_and_part(name, self.file_names) for name in self.file_names)
        table = table.with_parts(filter(None, parts)).retyped(self.reading)
        is_usable = kept_rows(table, self.spec) & complete_rows(table, self.spec)
        y = table[self.spec.target or ""].values
        rows = np.flatnonzero(is_usable & ((y > 0) | (not self.spec.log_target)))
        if not len(rows):
            return None
        for part in (part for part in parts_of(table, self.spec) if part.kind == "ratio"):
            part.learn(table, rows)  # which refuses a zero denominator
        houses = self.encoder.houses_in({name: table[name] for name in self.encoder.variables})
        blocks = (
            (
                self.encoder.encode({name: values[some] for name, values in houses.items()}),
                np.log(y[some]) if self.spec.log_target else y[some],
            )
            for some in np.array_split(rows, 1 + len(rows) // self.encoder.block_rows)
        )
        if weighing := self.weighing:
            weighted = ((X, y, weighing.weights(X, y)) for X, y in blocks)
            return Reduction.from_blocks(weighted, self.names, is_rough=True)
        return Reduction.from_blocks(blocks, self.names)
