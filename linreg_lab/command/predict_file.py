"""`linreg-lab predict`: price a file with a saved model."""

import json
from pathlib import Path

from linreg_core import DataError
from linreg_lab.command.options import Parser, answerable, valuations
from linreg_lab.experiment import parameters
from linreg_lab.exports import summary
from linreg_lab.exports.files import contents, read_model
from linreg_lab.model.pricing.to_price import FileToPrice
from linreg_lab.reading.options import TYPES
from linreg_lab.reading.table import no_such_column


def predict(arguments: list[str]) -> str:
    parser = Parser("predict", "Price the houses in FILE with a model that `fit --save` wrote.")
    parser.add_argument("model", metavar="MODEL")
    parser.add_argument("file", metavar="FILE", help="CSV, text, Excel or Parquet")
    parser.add_valuing()
    parser.add_settings("reading the file", parameters.READING_TO_PRICE)
    given = parser.parse_args(arguments)
    predictor = read_model(given.model)
    houses = FileToPrice(
        Path(given.file).name, contents(given.file), parser.settings(given).reading
    )
    with answerable():
        priced = houses.priced(predictor)
    for name, told in houses.options.types.items():
        if name not in priced.table:
            raise no_such_column(name, priced.table.names)
        if name in priced.table.options.types and (kind := priced.table.kind(name)) != TYPES[told]:
            raise DataError("The model reads “{name}” as a {kind}.", name=name, kind=kind)
    valued = valuations(given, predictor, None, priced)
    if given.json:
        return json.dumps(
            summary.prices_as_data(predictor, priced, valued), indent=2, allow_nan=False
        )
    return summary.prices_as_text(predictor, priced, valued)
