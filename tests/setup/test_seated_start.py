"""A fitted skirt in a clip whose first pose has the thighs through it."""
from setup.figures import Person
from support import ASSETS, STRICT_ON_BONES, Case, flounce, needs_assets


@needs_assets
class SeatedStart(Case):
    def test_bake_leads_the_skirt_in_by_itself(self):
        model = self.folder / "person.glb"
        Person("mixamo").scene().write(model)
        words = ("bake", model, "--clips-from", ASSETS / "fbx/quaternius_female_dress.fbx",
                 "--clip", "HumanArmature|Female_Standing", "-o", self.folder / "out.glb",
                 *STRICT_ON_BONES)
        flounce(*words)
        flounce(*words, "--set", "/bake/lead_in=0", status=3)
