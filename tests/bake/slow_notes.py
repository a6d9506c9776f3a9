"""The rows of docs/directing.md as users bake them, with the clean-up."""
import json
import runpy

import support

FILMS = runpy.run_path(str(support.ROOT / "docs/film_notes.py"))


class CleanedNotes(support.Case):
    def clipping(self, note, *words):
        report = self.folder / "report.json"
        support.flounce("bake", *note.arguments(), *words, "--force", "--report", report,
                        "-o", self.folder / "out.glb", cwd=support.ROOT)
        return json.loads(report.read_text())["clips"][0]["clipping"]["mean"]["body"]

    def test_no_row_clips_more_than_its_draft(self):
        for note in FILMS["notes"]():
            with self.subTest(note.film.stem):
                self.assertLessEqual(self.clipping(note), self.clipping(note, "--draft"))
