"""Turns the output of `flounce schema` into the recipe reference: `./run docs`."""
import json
import sys
from pathlib import Path
from typing import Any, Iterator

Schema = dict[str, Any]

INTRODUCTION = """\
# Recipe reference

<!-- Written by `./run docs` from the parameter table in plugin/recipe. -->

A recipe is a JSON file, in UTF-8, or in UTF-16 with a byte order mark; comments and trailing commas
are allowed. An unknown key is an error. `--set /chains/hair/damping=0.2` changes one value for a
run: in a list, a [name or pattern](directing.md#names) picks items, `*` is every item and `-` adds
one. `flounce schema` prints all of this as a JSON Schema.

Every object also takes a `note`, which is text for people and changes nothing. Notes and comments
[stay in place](editing.md) when a recipe is edited and saved.

| Type | Written as |
|---|---|
| bone | A name; for an ambiguous one, the end of its path (`Arm_L/Ribbon`) or its index (`#12`) |
| root | A bone, a pattern, or `{"root": ...}` with settings of its own |
| vector | `[x, y, z]` |
| color | `"#rrggbb"` or `"#rrggbbaa"` in sRGB, or three or four linear numbers |
| curved | A number, or `{"value": 0.1, "curve": [[0, 1], [1, 0.5]]}`: the value times a piecewise \
linear curve over a rate from 0 to 1, clamped to the range |
| keys | A number, or `[[time, value], ...]`, piecewise linear |
| keyable | The plain value, or [keys](directing.md#keys) in its place: `[[time, value], ...]` |
| a time, in s | Seconds, or [frames](directing.md#frames) as `"20f"` |
| edits | `{"/json/pointer": value, ...}` |
"""

UNBOUNDED = 1e9


def cell(text: str) -> str:
    return text.replace("|", "\\|")


def value_of(row: Schema) -> Schema:
    """The schema of one value, also when the key holds a list of them."""
    is_list = row.get("type") == "array" and "minItems" not in row
    value: Schema = row["items"] if is_list else row
    return value


def range_of(value: Schema) -> str:
    if "anyOf" in value:
        return range_of(value["anyOf"][0])
    if "items" in value:
        return range_of(value["items"])
    low, high = value.get("minimum", -UNBOUNDED), value.get("maximum", UNBOUNDED)
    if high == UNBOUNDED:
        return "" if low == -UNBOUNDED else f"from {low:.10g}"
    return f"{low:.10g} to {high:.10g}"


def table_row(key: str, row: Schema, required: bool) -> str:
    value = value_of(row)
    kind = row["x-kind"] + ("" if value is row else " list")
    kind += ", keyable" if row.get("x-keyed") and row["x-kind"] != "keys" else ""
    kind += f", {row['x-unit']}" if "x-unit" in row else ""
    default = f"`{json.dumps(row['default'], ensure_ascii=False)}`" if "default" in row else ""
    meaning = row.get("description", "")
    meaning += f" For: {', '.join(row['x-when'].split())}." if "x-when" in row else ""
    cells = [f"`{key}`", kind, "required" if required else default, range_of(value), meaning]
    return "| " + " | ".join(cell(text) for text in cells) + " |"


def choice_table(key: str, choices: Schema) -> Iterator[str]:
    yield f"\n| `{key}` | Meaning |\n|---|---|"
    for name, detail in choices.items():
        meaning = detail.get("description", "")
        if "defaults" in detail:
            meaning += f" Its defaults: `{json.dumps(detail['defaults'], ensure_ascii=False)}`"
        yield f"| `{name}` | {cell(meaning)} |"


def sections(path: str, group: Schema) -> Iterator[str]:
    yield f"\n## {f'`{path}`' if path else 'Top level'}\n"
    yield "| Key | Type | Default | Range | Meaning |\n|---|---|---|---|---|"
    rows: Schema = group["properties"]
    for key, row in rows.items():
        if key != "note" or not path:
            yield table_row(key, row, key in group["required"])
    for key, row in rows.items():
        if "x-choices" in value_of(row):
            yield from choice_table(key, value_of(row)["x-choices"])
    for key, row in rows.items():
        if row["x-kind"] == "object":
            value = value_of(row)
            yield from sections(f"{path}/{key}" + ("" if value is row else "/*"), value)


def main() -> None:
    page = INTRODUCTION + "\n".join(sections("", json.load(sys.stdin))) + "\n"
    Path(sys.argv[1]).write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
