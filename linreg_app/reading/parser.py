"""Regular lines of text to columns, by pandas' C parser, a few megabytes to a thread."""

import io
import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from linreg_app.reading.cells import GAP_WORDS
from linreg_app.reading.source import Source
from linreg_core.progress import Progress

PIECE_BYTES = 2**23
THREADS = min(os.cpu_count() or 1, 8)

Columns = dict[int, np.ndarray]


class Irregular(Exception):
    """The lines are not one row each, of at most the table's width."""


@dataclass(frozen=True)
class Parser:
    source: Source
    separator: str
    first_line: int
    width: int
    progress: Progress

    def parse(self, positions: Sequence[int], numeric: set[int], decimal: str = ".") -> Columns:
        """The `numeric` columns come as numbers if all their cells are; the rest, as text."""
        done: list[Columns] = []
        with ThreadPoolExecutor(THREADS) as pool:
            waiting: deque[Future[Columns]] = deque()
            for piece in self._pieces():
                waiting.append(pool.submit(self._parse_piece, piece, positions, numeric, decimal))
                if len(waiting) > THREADS:
                    done.append(waiting.popleft().result())
            done += [future.result() for future in waiting]
            joined = pool.map(lambda j: np.concatenate([p.pop(j) for p in done]), positions)
            return dict(zip(positions, joined, strict=True))

    def _pieces(self) -> Iterator[bytes]:
        """Whole lines, less the blank ones at the very end."""
        data, start = self.source.data, self.source.from_line(self.first_line).tell()
        end = len(data) - 4096 + len(data[-4096:].rjust(4096).rstrip(b"\n"))
        while start < end:
            self.progress(start / end)
            cut = data.find(b"\n", start + PIECE_BYTES, end) + 1
            yield data[start:cut] if cut else data[start:end] + b"\n"
            start = cut or end

    def _parse_piece(
        self, piece: bytes, positions: Sequence[int], numeric: set[int], decimal: str
    ) -> Columns:
        has_quotes = b'"' in piece
        by_column: dict[str, Any] = {
            "dtype": {j: object for j in positions if j not in numeric},
            "na_values": dict.fromkeys(numeric, GAP_WORDS),
            "usecols": positions if len(positions) < self.width else None,
        }
        try:
            frame = pd.read_csv(
                io.BytesIO(piece),
                sep=r"\s+" if self.separator == " " else self.separator,
                header=None,
                decimal=decimal,
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=has_quotes,
                low_memory=False,
                **by_column,
            )
        except ValueError as error:
            raise Irregular from error
        columns = {int(j): frame[j].to_numpy() for j in frame.columns}
        extra = (is_blank(column).all() for j, column in columns.items() if j >= self.width)
        has_line_breaks = has_quotes and len(frame) != piece.count(b"\n")
        if has_line_breaks or not all(extra) or set(positions) - set(columns):
            raise Irregular
        return {j: c.astype(object) if c.dtype == bool else c for j, c in columns.items()}


def is_blank(column: np.ndarray) -> np.ndarray:
    return np.asarray(
        pd.isna(column) | (column == "") if column.dtype == object else pd.isna(column)
    )
