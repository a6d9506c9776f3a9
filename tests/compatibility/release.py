"""What a release promised, as frozen in a release_N folder, and what today's build does with it."""
import json
import re
import shutil
from pathlib import Path

import support
from support import flounce, run

RELEASES = sorted(Path(__file__).resolve().parent.glob("release_*"))
HEADERS = support.ROOT / "hostsdk" / "include"


def command_line():
    """Each command's options."""
    commands = re.findall(r"^  (\w+)  ", flounce("--help").stdout, re.MULTILINE)
    option = re.compile(r"^  (?:-\w, )?(--[\w-]+)", re.MULTILINE)
    return {name: option.findall(flounce(name, "--help").stdout) for name in commands}


def recipe_keys(schema=None, path=""):
    """Each key's kind, default, range and choices."""
    keys = {}
    schema = schema or json.loads(flounce("schema").stdout)
    for name, key in schema.get("items", schema).get("properties", {}).items():
        facts = ("x-kind", "x-unit", "default", "minimum", "maximum", "enum")
        keys[f"{path}/{name}"] = {fact: key[fact] for fact in facts if fact in key}
        keys.update(recipe_keys(key, f"{path}/{name}"))
    return keys


def motion(release, folder):
    """The points that the release's own host prints for each of its recipes and batch outputs."""
    host = folder / "host"
    run("cc", "-I", release / "include", release / "host.c", "-ldl", "-o", host)

    def points(name, model, recipe, state):
        lines = run(host, support.PLUGIN, model, recipe, state).stdout.splitlines()
        return {f"{name}/{label}": [float(number) for number in place]
                for label, *place in map(str.split, lines)}

    found = {}
    for recipe in sorted(release.glob("recipes/*.json")):
        found |= points(recipe.stem, release / "model.glb", recipe, recipe.with_suffix(".state"))

    copy = shutil.copytree(release, folder / release.name)
    flounce("batch", copy / "manifest.json")
    (folder / "empty.json").write_text("{}")
    for output in sorted(copy.glob("out/*")):
        found |= points(output.name, output, folder / "empty.json", folder / "empty.state")
    return found
