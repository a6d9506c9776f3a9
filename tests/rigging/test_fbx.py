"""Patched FBX files."""
import collections

import support
from formats.fbx import fbx_rewrite
from formats.fbx.fbx_records import child
from rigging.skins import BONELESS, Case, corners, farthest, flounce

DRESS = support.ASSETS / "fbx" / "quaternius_female_dress.fbx"


def section(path, name):
    return next(children for key, _, children in fbx_rewrite.read(path) if key == name)


def write_stiff_dancer(path):
    """The dancer, with the weights of her skirt's bones on her hips."""
    records = fbx_rewrite.read(support.FIXTURES / "dancer.fbx")
    objects, links = (child(records, name)[2] for name in ("Objects", "Connections"))
    by_id = {record[1][0][1]: record for record in objects}
    clusters = {by_id[values[1][1]][1][1][1].split("\0")[0]: by_id[values[2][1]][2]
                for _, values, _ in links
                if values[2][1] in by_id and by_id[values[2][1]][1][2][1] == "Cluster"}
    merged = collections.Counter()
    for name, fields in clusters.items():
        if name.startswith(("Hips", "Skirt")) and any(field[0] == "Indexes" for field in fields):
            vertices, shares = (child(fields, key)[1] for key in ("Indexes", "Weights"))
            merged.update(dict(zip(vertices[0][1], shares[0][1])))
            vertices[0], shares[0] = ("i", []), ("d", [])
    child(clusters["Hips"], "Indexes")[1][0] = "i", list(merged)
    child(clusters["Hips"], "Weights")[1][0] = "d", list(merged.values())
    return fbx_rewrite.write(path, records)


class ClipWithSkin(Case):
    """The clip's file has the meshes as they were before the rigging."""

    def setUp(self):
        super().setUp()
        self.clips = write_stiff_dancer(self.folder / "clips.fbx")

    def bake(self, character, *words, name="out.fbx", chain="Flounce_Skirt_00_0", **options):
        return support.flounce("bake", character, "--clips-from", self.clips, "--clip", "Run",
                               "--chain", chain, "--draft", "--force", "-o", self.folder / name,
                               *words, **options).stderr

    def test_the_bake_goes_into_the_character_and_swings_as_in_a_glb(self):
        rigged = self.folder / "rigged.fbx"
        support.flounce("rig", self.clips, "-o", rigged)
        self.assertIn("into the character's file", self.bake(rigged))
        self.bake(rigged, name="out.glb")
        result, wanted, stiff = (corners(flounce.load(self.folder / name), "Run", 0.3)
                                 for name in ("out.fbx", "out.glb", "rigged.fbx"))
        self.assertLess(farthest(result, wanted), 1e-3)
        self.assertGreater(farthest(result, stiff), 0.02)

    def test_bones_that_it_has_with_no_weights_count_too(self):
        dancer = support.FIXTURES / "dancer.fbx"
        root = next(name for name in flounce.load(dancer).rig.names if name.startswith("Skirt"))
        self.assertIn("into the character's file", self.bake(dancer, chain=root))
        self.assertIn("into the clip's own file", self.bake(dancer, chain="Hair_L_0"))

    def test_with_no_fbx_of_the_character_it_is_refused_unless_it_is_asked_for(self):
        rigged = self.folder / "rigged.glb"
        support.flounce("rig", BONELESS, "-o", rigged)
        self.assertIn("would not swing", self.bake(rigged, status=1))
        self.assertFalse((self.folder / "out.fbx").exists())
        self.assertIn("will not swing", self.bake(rigged, "--into", "clip"))
        self.assertNotIn("not swing", self.bake(rigged, "--into", "clip", "--animation-only"))


class Patching(Case):
    def assert_file_holds(self, rigged, path, clip=None):
        rigged.write(path)
        self.assertLess(farthest(corners(rigged.asset, clip, 0.3),
                                 corners(flounce.load(path), clip, 0.3)), 1e-5)

    def test_only_clusters_and_the_bind_pose_change(self):
        source, output = write_stiff_dancer(self.folder / "stiff.fbx"), self.folder / "rigged.fbx"
        rigged = flounce.rig_garments(flounce.load(source))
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
