"""Makes the films of directing.md from the lines in its table. Run through `./run docs images`."""
from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path
from typing import Iterator, NamedTuple

DOCS = Path(__file__).resolve().parent
FIXTURES = DOCS.parent / "fixtures"
LOOK = ("--size", "220x220", "--fps", "12", "--zoom", "1.05")


class Note(NamedTuple):
    lines: list[str]
    clip: str
    film: Path

    def arguments(self) -> list[str]:
        """For `flounce bake` or `flounce preview`."""
        return [str(FIXTURES / "dancer.glb"), "--recipe", str(FIXTURES / "directing.json"),
                "--clip", self.clip, *(word for line in self.lines for word in ("--set", line))]


def notes() -> Iterator[Note]:
    page = (DOCS / "directing.md").read_text(encoding="utf-8")
    for lines, clip, film in re.findall(r"^\|[^|]*\|([^|]*)\| (\w+) \| !\[\]\((.*)\) \|$", page, re.M):
        yield Note(re.findall(r"`(/[^`]*)`", lines), clip, DOCS / film)


def main() -> None:
    program, *wanted = sys.argv[1:]
    for note in notes():
        if not wanted or note.film.stem in wanted:
            subprocess.run([program, "preview", *note.arguments(), *LOOK, "-o", str(note.film)],
                           check=True)


if __name__ == "__main__":
    main()
