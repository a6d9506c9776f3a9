"""A batch keeps track of props and partners."""
import shutil

from props.test_scenes import CHAIR, IDOL, SKIRT, TAIL
from python.package import DANCER
from support import FIXTURES, Case, flounce


class Batch(Case):
    def test_a_batch_bakes_again_when_a_prop_changes(self):
        shutil.copy(FIXTURES / "props" / "chair.glb", self.folder)
        self.write_json("sit.json", {**SKIRT, "props": [CHAIR], "bake": {"clean_up": False}})
        manifest = self.write_json("batch.json", {"jobs": [
            {"model": str(IDOL), "recipe": "sit.json", "clips": ["Sit"], "output": "sit.glb",
             "sheets": "none"}]})
        output = self.folder / "sit.glb"
        flounce("batch", manifest, status=None)
        first, written = output.read_bytes(), output.stat().st_mtime_ns
        flounce("batch", manifest, status=None)
        self.assertEqual(output.stat().st_mtime_ns, written)
        shutil.copy(DANCER, self.folder / "chair.glb")
        flounce("batch", manifest, status=None)
        self.assertFalse(output.read_bytes() == first)

    def test_a_batch_writes_a_partner_again_that_is_missing(self):
        self.write_json("duet.json", {**TAIL, "bake": {"clean_up": False}, "partners": [
            {"file": str(DANCER), "name": "twin", "offset": [2, 0, 0]}]})
        manifest = self.write_json("batch.json", {"jobs": [
            {"model": str(DANCER), "recipe": "duet.json", "clips": ["Run"], "output": "duet.glb",
             "sheets": "none"}]})
        twin = self.folder / "duet.twin.glb"
        flounce("batch", manifest, status=None)
        first = twin.read_bytes()
        twin.unlink()
        flounce("batch", manifest, status=None)
        self.assertTrue(twin.read_bytes() == first)
