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


def host_points(release, folder, model, recipe=None):
    """The points that the release's own host prints. With no recipe, nothing is simulated."""
    host = folder / f"host_{release.name}"
    if not host.exists():
        run("cc", "-I", release / "include", release / "host.c", "-ldl", "-o", host)
    if not recipe:
        recipe = folder / "empty.json"
        recipe.write_text("{}")
    lines = run(host, support.PLUGIN, model, recipe, recipe.with_suffix(".state")).stdout
    return {label: [float(number) for number in place]
            for label, *place in map(str.split, lines.splitlines())}


def motion(release, folder):
    """Those points for each of the release's recipes and batch outputs."""
    def points(name, model, recipe=None):
        return {f"{name}/{label}": place
                for label, place in host_points(release, folder, model, recipe).items()}

    found = {}
    for recipe in sorted(release.glob("recipes/*.json")):
        found |= points(recipe.stem, release / "model.glb", recipe)

    copy = shutil.copytree(release, folder / release.name)
    flounce("batch", copy / "manifest.json")
    for output in sorted(copy.glob("out/*")):
        found |= points(output.name, output)
    return found
