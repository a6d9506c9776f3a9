"""A whole character on an imported chair."""
import support
from add_on import run_inside


@support.needs_blender
class Seated(support.Case):
    def test_the_skirt_lies_on_the_chair(self):
        run_inside(self.folder, "seated")
