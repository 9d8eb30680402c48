"""Which of a file's dates is the date of sale."""

import re
from collections.abc import Mapping

from linreg_lab.model.columns import names
from linreg_lab.reading.table import Table

_SALE = re.compile(
    r"sold|sale|sell|transact|clos|settle|deed|transfer|verkauf|vente|venta|成交|交易"
)
_OTHER = re.compile(
    r"buil|construct|renov|remod|lease|birth|availab|possess|complet|expir|updat|bau|建"
)
LONGEST = 40  # years, over which the sales of one file may lie


def sale_date_among(spans: Mapping[str, float]) -> str | None:
    """Choose the date of sale among the columns of dates, each given with its span in years."""
    said = {name: " ".join(names.words(name)) for name in spans}
    named = [name for name in spans if _SALE.search(said[name])]
    others = [name for name in spans if not _OTHER.search(said[name]) and spans[name] < LONGEST]
    return min(named or others, key=spans.__getitem__, default=None)


def sale_date(table: Table) -> str | None:
    glances = (table.glance(name) for name in table.names if table.kind(name) == "date")
    return sale_date_among(
        {g.name: g.extent[1] - g.extent[0] for g in glances if g.extent and not g.question}
    )
