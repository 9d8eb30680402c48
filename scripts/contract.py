"""Write the player's scene.d.ts from the records in scene.py and descents.py."""

import json
from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from linreg_core.arrays import Floats, Ints
from linreg_lab.player import assets, descents, scene

DECLARATIONS = assets.SCRIPTS / "scene.d.ts"
_SIMPLE = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null"}


def typescript(hint: Any) -> str:
    origin, parts = get_origin(hint), get_args(hint)
    if hint in (Floats, Ints):
        return "Float64Array"
    if origin is Annotated:
        return "Float64Array[]"
    if origin in (Union, UnionType):
        return " | ".join(map(typescript, parts))
    if origin is Literal:
        return " | ".join(map(json.dumps, parts))
    if origin is list:
        item = typescript(parts[0])
        return f"({item})[]" if "|" in item else f"{item}[]"
    if origin is dict:
        return "Json"
    return hint.__name__ if is_dataclass(hint) else _SIMPLE[hint]


def declarations() -> str:
    lines = ["// Written by `python -m scripts.contract`, from scene.py.", ""]
    lines += [
        "export type Json = Record<string, any>;",
        f"export type Event = {typescript(scene.Event)};",
    ]
    for record in filter(is_dataclass, (vars(descents) | vars(scene)).values()):
        hints = get_type_hints(record, include_extras=True)
        lines += ["", f"export interface {record.__name__} {{"]
        lines += [
            f"  {scene.camel_case(part.name)}: {typescript(hints[part.name])};"
            for part in fields(record)
        ]
        lines.append("}")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    DECLARATIONS.write_text(declarations(), encoding="utf-8")
