"""Which terms a spec asks for, and how each is learned from the training rows."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from linreg_core import DataError
from linreg_lab.model.spec import ModelSpec, Shape
from linreg_lab.model.terms.interactions import Location, Product, Slopes
from linreg_lab.model.terms.single import SHAPES, Levels, Shaped, Term, Words
from linreg_lab.model.terms.variables import Category, Quantity, Rows, Vocabulary
from linreg_lab.reading.table import Table

AS_IT_IS = Shape("powers", 1)


@dataclass(frozen=True)
class Part:
    """A term before it is learned. Equal parts give equal terms."""

    kind: Literal["levels", "quantity", "product", "ratio", "location", "words"]
    columns: tuple[str, ...]
    shapes: tuple[Shape, ...] = ()
    n: int = 0  # the fewest rows of a level, or the number of centres

    def learn(self, table: Table, rows: Rows) -> Term:
        if self.kind == "levels":
            return Levels(Category.learn(table[self.columns[0]], rows, self.n))
        if self.kind == "words":
            text, target = (table[name] for name in self.columns)
            if text.kind != "category":
                raise DataError("“{name}” is not text, so it has no words.", name=text.name)
            return Words(Vocabulary.learn(text, target, rows))
        categories = [table.kind(name) == "category" for name in self.columns]
        if self.kind == "product" and sum(categories) == 1:
            j = categories.index(True)
            levels = Levels(Category.learn(table[self.columns[j]], rows, self.n))
            return Slopes(levels, _shaped(table, self.columns[1 - j], self.shapes[1 - j], rows))
        shaped = [
            _shaped(table, *each, rows) for each in zip(self.columns, self.shapes, strict=True)
        ]
        if self.kind == "quantity":
            return shaped[0]
        if self.kind == "location":
            houses = {name: table[name].values[rows] for name in self.columns}
            return Location.learn(shaped[0].of, shaped[1].of, houses, self.n)
        if self.kind == "ratio":
            _refuse(table, self.columns[1], rows, table[self.columns[1]].values[rows] == 0)
        return Product(shaped[0], shaped[1], self.kind == "ratio")


def parts_of(table: Table, spec: ModelSpec) -> list[Part]:
    parts = [
        Part("levels", (name,), n=spec.fewest_per_level)
        if table.kind(name) == "category"
        else Part("quantity", (name,), (spec.shape_of(name),))
        for name in spec.features or ()
    ]
    for pair in spec.products:
        parts.append(
            Part(
                "product",
                pair,
                tuple(spec.shapes.get(name, AS_IT_IS) for name in pair),
                spec.fewest_per_level,
            )
        )
    parts += [Part("ratio", pair, (AS_IT_IS, AS_IT_IS)) for pair in spec.ratios]
    if at := spec.location:
        parts.append(Part("location", (at.east, at.north), (AS_IT_IS, AS_IT_IS), at.centres))
    for name in spec.words:
        if any(name in part.columns for part in parts):
            raise DataError("“{name}” can enter by its levels or its words, not both.", name=name)
        parts.append(Part("words", (name, spec.target or "")))
    return parts


def _shaped(table: Table, name: str, shape: Shape, rows: Rows) -> Shaped:
    if table.kind(name) == "category":
        raise DataError(
            "“{name}” is a category, so it can only be multiplied by a number.", name=name
        )
    term, values = SHAPES[shape.kind], table[name].values[rows]
    if not term.takes_negatives:
        _refuse(table, name, rows, values < 0)
    return term.learn(Quantity.learn(table[name], rows), values, shape)


def _refuse(table: Table, name: str, rows: Rows, is_bad: np.ndarray) -> None:
    if is_bad.any():
        row = np.arange(len(table))[rows][is_bad.argmax()]
        raise DataError(
            "“{name}” is {cell} on line {line:,}, so that logarithm, root or ratio does not exist.",
            name=name,
            cell=table[name].text(row),
            line=table.lines[row],
        )
