"""Patched FBX files."""
import support
from formats.fbx import fbx_rewrite
from rigging.skins import Case, corners, farthest, flounce

DRESS = support.ASSETS / "fbx" / "quaternius_female_dress.fbx"


def section(path, name):
    return next(children for key, _, children in fbx_rewrite.read(path) if key == name)


class Patching(Case):
    def assert_file_holds(self, rigged, path, clip=None):
        rigged.write(path)
        self.assertLess(farthest(corners(rigged.asset, clip, 0.3),
                                 corners(flounce.load(path), clip, 0.3)), 1e-5)

    def test_only_clusters_and_the_bind_pose_change(self):
        source, output = support.FIXTURES / "dancer.fbx", self.folder / "rigged.fbx"
        rigged = flounce.rig_garments(flounce.load(source), meshes="*")
        self.assert_file_holds(rigged, output, "Run")
        old, new = (section(path, "Objects") for path in (source, output))
        changed = {record[1][2][1] for record, patched in zip(old, new) if record != patched}
        self.assertEqual(changed, {"Cluster", "BindPose"})
        self.assertEqual(len(new) - len(old), 3 * len(rigged.bones))
        counts = {values[0][1]: children[0][1][0][1] for key, values, children
                  in section(output, "Definitions") if key == "ObjectType"}
        for kind in ("Model", "NodeAttribute", "Deformer"):
            self.assertEqual(counts[kind], sum(record[0] == kind for record in new))

    @support.needs_assets
    def test_a_dress_that_is_saved_in_a_pose(self):
        rigged = flounce.rig_garments(flounce.load(DRESS))
        self.assertRegex(rigged.explanation, "(?s)skirt: a ring.*hair: a chain")
        self.assert_file_holds(rigged, self.folder / "dress.fbx", "HumanArmature|Female_Run")

    @support.needs_assets
    def test_ascii_in_other_units_and_axes(self):
        asset = flounce.load(support.ASSETS / "fbx" / "maya_game_sausage_7500_ascii_combined.fbx")
        self.assert_file_holds(flounce.rig_garments(asset, meshes="*"), self.folder / "ascii.fbx")
