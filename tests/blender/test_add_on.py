"""Installs the add-on's zip in a headless Blender, and runs the tests of inside/ there."""
import re

import support
from add_on import run_inside


class Manifest(support.Case):
    def test_it_has_the_version_of_the_command(self):
        text = (support.ROOT / "hostsdk/blender/flounce_blender/blender_manifest.toml").read_text()
        self.assertIn(re.search(r'^version = "(.*)"', text, re.MULTILINE)[1],
                      support.flounce("--version").stdout.split())


@support.needs_blender
class AddOn(support.Case):
    program = "blender"

    def run_inside(self, name):
        return run_inside(self.folder, name, program=self.program)

    def test_bakes_match_the_command_line(self):
        output = self.run_inside("agreement").stdout
        print("\n".join(line for line in output.splitlines() if "apart" in line))

    def test_baking_and_the_live_preview(self):
        self.run_inside("motion")

    def test_chains_that_fork_stretch_or_bounce(self):
        self.run_inside("soft_chains")

    def test_editing_the_recipe(self):
        self.run_inside("recipes")

    def test_baking_again_and_exporting(self):
        self.run_inside("rebaking")

    def test_animated_colliders(self):
        self.run_inside("moving_colliders")

    def test_meshes_as_colliders(self):
        self.run_inside("mesh_colliders")

    def test_keyed_settings_and_force_fields(self):
        self.run_inside("keyed_settings")

    def test_holds_pins_and_fits(self):
        self.run_inside("notes")

    def test_a_file_of_the_first_release(self):
        self.run_inside("first_release")

    def test_marks_of_clipping(self):
        self.run_inside("clipping")

    def test_rigging_garments(self):
        self.run_inside("garments")

    def test_panels(self):
        self.run_inside("panels")

    def test_effects(self):
        self.run_inside("effects")
