"""Makes the films of directing.md from the lines in its table. Run through `./run docs images`."""
from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator, NamedTuple

DOCS = Path(__file__).resolve().parent
ROOT = DOCS.parent
ROW = re.compile(r"^\|[^|]*\|([^|]*)\| (\w+)(?:, of (\S+))? \| !\[\]\((.*)\) \|$", re.M)
DANCER = ("fixtures/dancer.glb", "--recipe", "fixtures/directing.json")
LOOK = ("--size", "220x220", "--fps", "12", "--zoom", "1.05")
VIEWS = {"chair": ("--orbit", "70")}


class Note(NamedTuple):
    lines: list[str]
    clip: str
    model: str  # empty for the dancer
    film: Path

    def arguments(self) -> list[str]:
        """For `flounce bake` or `flounce preview`, run in ROOT."""
        character = (f"fixtures/{self.model}",) if self.model else DANCER
        lines = (word for line in self.lines for word in ("--set", line))
        return [*character, "--clip", self.clip, *lines]


def notes() -> Iterator[Note]:
    page = (DOCS / "directing.md").read_text(encoding="utf-8")
    for lines, clip, model, film in ROW.findall(page):
        yield Note(re.findall(r"`(/[^`]*)`", lines), clip, model, DOCS / film)


def main() -> None:
    program, *wanted = sys.argv[1:]
    for note in notes():
        if not wanted or note.film.stem in wanted:
            subprocess.run([Path(program).resolve(), "preview", *note.arguments(), *LOOK,
                            *VIEWS.get(note.film.stem, ()), "-o", note.film], check=True, cwd=ROOT)


if __name__ == "__main__":
    main()
