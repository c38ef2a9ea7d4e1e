"""Prints the server's protocol as TypeScript, or the schema of `--settings` or `--config`."""

import json
import sys
from typing import Any

from pydantic.json_schema import models_json_schema

from scip_fresh.lsp import protocol
from scip_fresh.workspace.config_keys import json_schema

Schema = dict[str, Any]

HEADER = "// Generated from scip_fresh.lsp.protocol by `npm run protocol`. Do not edit."
SCALARS = {
    "string": "string",
    "integer": "number",
    "number": "number",
    "boolean": "boolean",
    "null": "null",
}


def typescript() -> str:
    """Returns a module with the protocol's method names and an interface for each model."""
    _, schema = models_json_schema(
        [
            (protocol.Status, "serialization"),
            (protocol.Settings, "serialization"),
            (protocol.Notice, "serialization"),
            (protocol.NotIndexed, "serialization"),
        ]
    )
    names = [
        f"export const {name} = {json.dumps(value)};"
        for name, value in vars(protocol).items()
        if name.isupper() and isinstance(value, str)
    ]
    interfaces = [_interface(name, model) for name, model in schema["$defs"].items()]
    return "\n\n".join([HEADER, "\n".join(names), *interfaces])


def _interface(name: str, model: Schema) -> str:
    required = model.get("required", [])
    fields = [
        f"  readonly {field}{'' if field in required else '?'}: {_type(schema)};"
        for field, schema in model["properties"].items()
    ]
    return "\n".join([f"export interface {name} {{", *fields, "}"])


def _type(schema: Schema) -> str:
    match schema:
        case {"$ref": reference}:
            return reference.rpartition("/")[2]
        case {"const": value}:
            return json.dumps(value)
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"anyOf": members} | {"oneOf": members}:
            return " | ".join(map(_type, members))
        case {"type": "array", "items": items}:
            return f"ReadonlyArray<{_type(items)}>"
        case {"type": "object", "additionalProperties": values}:
            return f"Readonly<Record<string, {_type(values)}>>"
        case _:
            return SCALARS[schema["type"]]


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--settings"]:
            print(json.dumps(protocol.Settings.model_json_schema()))
        case ["--config"]:
            print(json.dumps(json_schema(), indent=2))
        case _:
            print(typescript())
