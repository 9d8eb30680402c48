"""A DataFrame or a Parquet file as a table. Its layout and its numbers need no guessing."""

import numpy as np
import pandas as pd
import pyarrow as pa

from linreg_core import DataError
from linreg_lab.reading.columns import Text
from linreg_lab.reading.options import MOST_COLUMNS, MOST_UNPACKED_BYTES, HowRead
from linreg_lab.reading.table import Table, unique_names

PARQUET = b"PAR1"
MOST_CELLS = 50_000_000  # of a Parquet file, in which a run of equal cells takes no room


def is_parquet(data: bytes) -> bool:
    return data.startswith(PARQUET) and b"\0" in data  # PAR1 could also be a column's name


def frame_table(frame: pd.DataFrame, name: str) -> Table:
    """Make a table from a DataFrame.

    Its rows are numbered as the lines of a CSV with a header would be.
    """
    frame = with_named_index(frame)
    if frame.empty:
        raise DataError("The file has no rows of data.")
    if len(frame.columns) > MOST_COLUMNS:
        raise DataError("The file has more than {limit:,} columns.", limit=MOST_COLUMNS)
    names = unique_names(list(map(column_name, frame.columns)))
    texts = dict(zip(names, (_text(column) for _label, column in frame.items()), strict=True))
    how = HowRead(separator="comma", header=1, is_frame=True)
    return Table(name, texts, names, np.arange(2, len(frame) + 2), how, {}, (), {})


def with_named_index(frame: pd.DataFrame) -> pd.DataFrame:
    """An index that has a name is data, so it becomes a column."""
    named = [name for name in frame.index.names if name is not None and name not in frame]
    return frame.reset_index(list(dict.fromkeys(named))) if named else frame


def column_name(label: object) -> str:
    return " ".join(str(label).split())


def _text(column: "pd.Series") -> Text:
    if isinstance(column.dtype, pd.ArrowDtype):
        column = pa.array(column).to_pandas()  # a dictionary is then a category, as in a file
    is_number, is_category = (
        column.dtype.kind in "iuf",
        isinstance(column.dtype, pd.CategoricalDtype),
    )
    if isinstance(column.dtype, pd.SparseDtype):
        column = pd.Series(column.to_numpy())
    elif not is_number and (is_category or pd.api.types.is_object_dtype(column)):
        column = column.astype(object).map(str, na_action="ignore")
    cells = pa.array(column if is_number else column.astype("str"), from_pandas=True)
    cells = pa.chunked_array(getattr(cells, "chunks", [cells])).cast(pa.string()).fill_null("")
    return Text(cells, "number" if is_number else "category" if is_category else None)


def parquet_frame(data: bytes) -> pd.DataFrame:
    from pyarrow import parquet

    copy = pa.BufferOutputStream()  # or Arrow's threads would hold Python's bytes as Python ends
    copy.write(data)
    try:
        file = parquet.ParquetFile(pa.BufferReader(copy.getvalue()))
        about = file.metadata
        size = sum(about.row_group(j).total_byte_size for j in range(about.num_row_groups))
        if about.num_rows * about.num_columns <= MOST_CELLS and size <= MOST_UNPACKED_BYTES:
            return _as_frame(file.read())
    except MemoryError:
        raise
    except (pa.ArrowException, OSError, ValueError) as error:
        raise DataError("This Parquet file is damaged or cut short.") from error
    raise DataError(
        "A Parquet file may have {cells:,} cells, and unpack to {size} MB.",
        cells=MOST_CELLS,
        size=MOST_UNPACKED_BYTES // 2**20,
    )


def _as_frame(table: pa.Table) -> pd.DataFrame:
    """Arrow's own types decide, since pandas cannot read back every type that it notes in a file.

    Only the note on the index is followed: one without a name is dropped.
    """
    indices = (table.schema.pandas_metadata or {}).get("index_columns", [])
    unnamed = [name for name in indices if str(name).startswith("__index_level_")]
    frame: pd.DataFrame = table.drop_columns(unnamed).to_pandas(ignore_metadata=True)
    return frame
