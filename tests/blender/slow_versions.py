"""The add-on's tests on Debian 13's Blender 4.3, and on the Blender that $FLOUNCE_BLENDER names."""
import os
import unittest

import support
import test_add_on
from add_on import prepare

DEBIAN_13 = support.BUILD / "blender-4.3" / "blender"


@unittest.skipUnless(DEBIAN_13.exists(), "needs Blender 4.3, which `./run test --full` unpacks")
class Debian13(test_add_on.AddOn):
    program = DEBIAN_13

    def test_the_zip_of_each_platform_is_a_valid_extension(self):
        for platform in ("linux-x64", "windows-x64"):
            environment = prepare(self.folder, "--platform", platform)
            result = support.run(self.program, "--factory-startup", "--command", "extension",
                                 "validate", environment["FLOUNCE_ZIP"],
                                 env={**os.environ, **environment})
            self.assertIn("Success", result.stdout)


@unittest.skipUnless(os.environ.get("FLOUNCE_BLENDER"), "needs a Blender named by $FLOUNCE_BLENDER")
class Named(test_add_on.AddOn):
    program = os.environ.get("FLOUNCE_BLENDER")

    def test_actions_with_several_slots(self):
        if "skipped" in self.run_inside("shared_actions").stderr:
            self.skipTest("needs $FLOUNCE_BLENDER to name Blender 4.4 or later")
