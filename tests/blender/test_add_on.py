"""Installs the add-on's zip in a headless Blender, and runs the tests of inside/ there."""
import support
from add_on import run_inside


@support.needs_blender
class AddOn(support.Case):
    def test_bakes_match_the_command_line(self):
        output = run_inside(self.folder, "agreement").stdout
        print("\n".join(line for line in output.splitlines() if "apart" in line))

    def test_baking_and_the_live_preview(self):
        run_inside(self.folder, "motion")

    def test_chains_that_fork_stretch_or_bounce(self):
        run_inside(self.folder, "soft_chains")

    def test_editing_the_recipe(self):
        run_inside(self.folder, "recipes")

    def test_baking_again_and_exporting(self):
        run_inside(self.folder, "rebaking")

    def test_animated_colliders(self):
        run_inside(self.folder, "moving_colliders")

    def test_marks_of_clipping(self):
        run_inside(self.folder, "clipping")

    def test_panels(self):
        run_inside(self.folder, "panels")

    def test_effects(self):
        run_inside(self.folder, "effects")
