"""Pointers pick items by name, and edits keep such pointers and links on their items."""
import support
from python.package import flounce

NAMES = ["Root", "Hair_L", "Hair_R", "Skirt1", "Skirt2", "Skirt3", "Tail"]
RIG = flounce.Rig(NAMES, [-1, 0, 0, 0, 0, 0, 0],
                  [[index / 10, -0.2, 0, 0, 0, 0, 1, 1, 1, 1] for index in range(len(NAMES))])
DRESSED = {
    "chains": [
        {"name": "hair", "root": "Hair_L", "mirror": True, "meets": ["skirt"], "tip_length": 0.1},
        {"name": "skirt", "root": "Skirt?", "radius": 0.1, "tip_length": 0.1, "more_roots": [
            {"root": "Skirt2", "radius": {"value": 0.2, "curve": [[0, 1], [1, 2]]},
             "ignore_colliders": ["leg"]}]},
        {"root": "Tail", "tip_length": 0.1}],
    "links": [{"chains": ["skirt"]}],
    "colliders": [{"name": "leg", "shape": "sphere"}],
    "clips": [{"name": "Run", "set": {"/chains/skirt/damping": 0.5, "/chains/*a*/wind": 2}}]}


class Names(support.Case):
    def setUp(self):
        super().setUp()
        self.recipe = flounce.Recipe(DRESSED)

    def each(self, recipe, key):
        return [chain[key] for chain in recipe.get("/chains")]

    def test_a_pointer_takes_a_name_a_pattern_a_root_or_an_index(self):
        for part, wanted in (("hair", [7, 1, 1]), ("*i?", [7, 1, 7]), ("Tail", [1, 1, 7]),
                             ("1", [1, 7, 1])):
            edited = self.recipe.edit({f"/chains/{part}/mass": 7})
            self.assertEqual(self.each(edited, "mass"), wanted)
        self.assertEqual(self.recipe.get("/chains/skirt/radius"), 0.1)
        self.assertEqual(self.recipe.edit({"/chains/hair/gravity/1": -5}).get("/chains/0/gravity"),
                         [0, -5, 0])
        self.assertEqual(self.each(self.recipe.for_clip("Run"), "damping"), [0.1, 0.5, 0.1])

    def test_a_name_that_picks_nothing_is_an_error(self):
        with self.assertRaisesRegex(flounce.Error, 'did you mean "hair"'):
            self.recipe.edit({"/chains/hai/mass": 2})
        with self.assertRaisesRegex(flounce.Error, 'it has "hair", "skirt", "Tail"'):
            flounce.Recipe({**DRESSED, "clips": [{"name": "Run", "set": {"/chains/c*/mass": 2}}]})

    def test_what_is_set_on_an_entry_reaches_roots_with_their_own_value(self):
        own = "/chains/skirt/more_roots/Skirt2"
        self.assertNotIn("radius", self.recipe.edit({"/chains/*/radius": 0.3}).get(own))
        self.assertEqual(self.recipe.edit({"/chains/skirt/radius/value": 0.3}).get(own)["radius"],
                         {"value": 0.3, "curve": [[0, 1], [1, 2]]})
        self.assertEqual(self.recipe.edit({"/chains/skirt/ignore_colliders/-": "x"}).get(own),
                         self.recipe.get(own))

    def test_a_new_name_is_followed_everywhere(self):
        found = self.recipe.change({"/chains/skirt/name": "kilt", "/chains/hair/name": "wig",
                                    "/colliders/leg/name": "knee"})
        self.assertEqual(found.get("/links/0/chains"), ["kilt"])
        self.assertEqual(found.get("/chains/wig/meets"), ["kilt"])
        self.assertEqual(found.get("/chains/kilt/more_roots/0/ignore_colliders"), ["knee"])
        for key in ("damping", "wind"):
            self.assertEqual(self.each(found.for_clip("Run"), key),
                             self.each(self.recipe.for_clip("Run"), key))

    def test_a_removed_entry_takes_its_links_and_overrides_along(self):
        found = self.recipe.remove("chains", 1, rig=RIG).to_dict()
        self.assertNotIn("links", found)
        self.assertNotIn("meets", found["chains"][0])
        self.assertEqual(found["clips"][0]["set"], {"/chains/*a*/wind": 2})
        self.assertEqual(self.recipe.remove("chains", 0, rig=RIG).get("/links/0/chains"), ["skirt"])

    def test_every_root_belongs_to_its_entry(self):
        self.assertEqual(self.recipe.bone_chains(RIG), [-1, 0, 0, 1, 1, 1, 2])
        linked = self.recipe.link_chains([0])
        self.assertEqual(linked.get("/links/1/chains"), ["hair"])
        self.assertEqual(len(flounce.Solver(RIG, linked).bones), 6)
