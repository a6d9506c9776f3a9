"""Real characters bake into files that the validator and Blender accept."""
import support
from formats.gltf.blender_case import BlenderCase
from importer.poses import inspect


class RealCharacters(BlenderCase):
    @support.needs_assets
    @support.needs_node
    def test_real_characters_gain_no_error_and_pose_alike(self):
        sources = [path for pattern in ("glb/*.glb", "fbx/quaternius*.fbx", "dae/*.dae")
                   for path in sorted(support.ASSETS.glob(pattern))]
        outputs = []
        for source in sources:
            bones = inspect(source)["bones"]
            last = [bone for bone in bones if bone["skinned"]][-1]
            outputs.append(self.bake(source, "--chain", f"#{last['parent']}"))
        patched = [path for path in sources if path.suffix == ".glb"]
        errors = support.validator_errors(*outputs, *patched)
        before = dict(zip(patched, errors[len(outputs):]))
        for source, found in zip(sources, errors):
            self.assertEqual(found - before.get(source, set()), set(), source.name)
        self.compare(outputs)
