"""After an edit, all that refers to a recipe's parts means what it meant before."""
import fnmatch
import random

import support
from python.package import flounce

NAMES = ["Root", "Skirt1", "Skirt2", "Skirt10", "Hem", "Leg_L", "End", "Leg_R", "End"]
PARENTS = [-1, 0, 0, 0, 1, 0, 5, 0, 7]
RIG = flounce.Rig(NAMES, PARENTS, [[index % 3 / 10, -0.2, 0, 0, 0, 0, 1, 1, 1, 1]
                                   for index in range(len(NAMES))])
flounce.logger.disabled = True  # The chains here have one bone, and get a warning for that.


def balls(*names):
    return [{"name": name, "shape": "sphere"} for name in names]


def chains(*roots):
    return [{"root": root} for root in roots]


def override(settings):
    return [{"name": "Run", "set": settings}]


class Effects(support.Case):
    def test_a_child_follows_its_parents_name_until_that_is_removed(self):
        recipe = flounce.Recipe({"effects": [
            {"type": "spheres", "life": 1},
            {"type": "spheres", "born_from": {"effect": "spheres"}}]})
        renamed = recipe.change({"/effects/0/name": "rocket"})
        self.assertEqual(renamed.get("/effects/1/born_from/effect"), "rocket")
        for edited in (recipe, renamed):
            self.assertNotIn("\"effect\"", edited.remove("effects", 0).to_json())


class Overrides(support.Case):
    def test_they_stay_on_their_chain_however_another_is_removed(self):
        recipe = flounce.Recipe({"chains": chains("A", "B", "C"), "clips": override(
            {"/chains/0/damping": 0.3, "/chains/2/damping": 0.4, "/chains/*/wind": 2})})
        for edited in (recipe.remove("chains", 0), recipe.edit({"/chains/0": None}),
                       recipe.edit({"/chains": chains("B", "C")})):
            self.assertEqual(edited.get("/clips/0/set"),
                             {"/chains/1/damping": 0.4, "/chains/*/wind": 2})

    def test_they_follow_the_items_of_an_inner_list(self):
        recipe = flounce.Recipe({"chains": [{"root": "A", "sync": [{"bone": "L"}, {"bone": "R"}]}],
                                 "clips": override({"/chains/0/sync/1/amount": 1})})
        self.assertEqual(recipe.change({"/chains/0/sync/0": None}).get("/clips/0/set"),
                         {"/chains/0/sync/0/amount": 1})

    def test_an_override_that_adds_and_removes_items_keeps_its_meaning(self):
        recipe = flounce.Recipe({"colliders": balls("a", "b", "c", "d"), "clips": override({
            "/colliders/1": None, "/colliders/2/radius": 4, "/colliders/-": balls("e")[0],
            "/colliders/3/radius": 5})})
        for gone, name in enumerate("abcd"):
            found = recipe.remove("colliders", gone).for_clip("Run").get("/colliders")
            self.assertEqual([(ball["name"], ball["radius"]) for ball in found],
                             [pair for pair in (("a", None), ("c", None), ("d", 4), ("e", 5))
                              if pair[0] != name])
        self.assertEqual(recipe.add_collider(RIG).for_clip("Run").get("/colliders/4/radius"), 5)

    def test_a_new_set_up_hands_overrides_and_notes_to_the_same_roots(self):
        recipe = flounce.Recipe({
            "chains": [{"root": "A"}, {"root": "B", "note": "the long one", "damping": 0.9}],
            "colliders": balls("old"), "effects": [{"type": "spheres", "colliders": ["old"]}],
            "clips": override({"/chains/0/wind": 2, "/chains/1/wind": 3})})
        found = recipe.take_setup(flounce.Recipe({"chains": chains("X", "Y", "B")})).to_dict()
        self.assertEqual(found, {
            "chains": [*chains("X", "Y"), {"root": "B", "note": "the long one"}],
            "effects": [{"type": "spheres", "collide": False}],
            "clips": override({"/chains/2/wind": 3})})


class Links(support.Case):
    def links(self, names, changes, rig=RIG):
        recipe = flounce.Recipe({"chains": chains("Skirt10", "Skirt2", "Skirt1", "Leg_L/End"),
                                 "links": [{"chains": names}]}).change(changes, rig)
        flounce.Solver(RIG, recipe)
        return [link["chains"] for link in recipe.get("/links")]

    def test_a_link_follows_a_new_root(self):
        for rig in (RIG, None):
            self.assertEqual(self.links(["Skirt2", "Skirt1"], {"/chains/2/root": "Hem"}, rig),
                             [["Skirt2", "Hem"]])

    def test_a_pattern_that_loses_a_root_is_written_out_in_its_order(self):
        self.assertEqual(self.links(["Skirt*"], {"/chains/2/root": "Hem"}),
                         [["Hem", "Skirt2", "Skirt10"]])

    def test_a_root_is_known_under_another_spelling(self):
        self.assertEqual(self.links(["#6", "Skirt*"], {"/chains/3": None}), [["Skirt*"]])

    def test_meets_follows_a_new_root_and_loses_a_removed_chain(self):
        recipe = flounce.Recipe({"chains": [{"root": "Skirt1", "meets": ["Skirt2"]},
                                            {"root": "Skirt2"}]})
        for change, meets in ({"/chains/1/root": "Hem"}, ["Hem"]), ({"/chains/1": None}, None):
            self.assertEqual(recipe.change(change, RIG).to_dict()["chains"][0].get("meets"), meets)

    def test_a_link_with_one_chain_left_is_removed(self):
        self.assertEqual(self.links(["Skirt?"], {"/chains/1": None}), [])

    def test_a_link_between_bones_goes_when_one_of_them_stops_swinging(self):
        strap, tie = {"bones": ["Hem", "Root"]}, {"bones": ["Leg_L/End", "Leg_R/End"]}
        recipe = flounce.Recipe({"chains": chains("Skirt1", "Leg_L", "Leg_R"),
                                 "links": [strap, tie], "clips": override({"/links/1/slack": 1})})
        for edited in (recipe.remove("chains", 0, rig=RIG), recipe.toggle_exclusion(RIG, "Hem"),
                       recipe.change({"/chains/0/root": "Skirt2"}, RIG)):
            self.assertEqual(edited.to_dict()["links"], [tie])
            self.assertEqual(edited.get("/clips/0/set"), {"/links/0/slack": 1})
        self.assertEqual(recipe.remove("chains", 2, rig=RIG).to_dict()["links"], [strap])
        self.assertEqual(recipe.add_chain(RIG, "Hem").to_dict()["links"], [strap, tie])
        flounce.Solver(RIG, recipe.remove("chains", 0))


def met(recipe, clip):
    """For each chain and effect, the radii of the colliders that it meets."""
    def listed(patterns, name):
        return any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)

    found = recipe.for_clip(clip).to_dict()
    return [{ball["radius"] for ball in found.get("colliders", ())
             if item.get("collide", True) and listed(
                 item.get("colliders", "*") or ("*" if "type" in item else ()), ball["name"])
             and not listed(item.get("ignore_colliders", ()), ball["name"])}
            for item in (*found["chains"], *found["effects"])]


class Colliders(support.Case):
    def test_lists_meet_the_same_colliders_after_any_run_of_edits(self):
        names = ["leg_L", "leg_R", "head", "hips", "floor"]
        generator = random.Random(2)

        def some():
            return generator.sample([*names, "leg*", "h*"], generator.randint(1, 3))

        for _ in range(150):
            recipe = flounce.Recipe({
                "colliders": [{"name": name, "shape": "sphere", "radius": index + 1}
                              for index, name in enumerate(names)],
                "chains": [{"root": "Skirt1", "colliders": some()},
                           {"root": "Skirt2", "ignore_colliders": some()}],
                "effects": [{"type": "spheres", "colliders": some()}],
                "clips": override({"/chains/0/colliders": some(), "/effects/0/colliders": some(),
                                   "/chains/1/ignore_colliders": some()})})
            wanted = {clip: met(recipe, clip) for clip in ("Idle", "Run")}
            for step in range(4):
                index = generator.randrange(len(recipe.get("/colliders")))
                recipe = generator.choice([
                    recipe.remove("colliders", index), recipe.duplicate("colliders", index),
                    recipe.change({f"/colliders/{index}/name": f"new{step}"})])
                left = {ball["radius"] for ball in recipe.get("/colliders")}
                for clip, sets in wanted.items():
                    self.assertEqual(met(recipe, clip), [radii & left for radii in sets])
                    flounce.Solver(RIG, recipe.for_clip(clip))

    def test_two_colliders_swap_names(self):
        recipe = flounce.Recipe({"colliders": balls("a", "b"),
                                 "chains": [{"root": "A", "colliders": ["a"]}]})
        swapped = recipe.change({"/colliders/0/name": "b", "/colliders/1/name": "a"})
        self.assertEqual(swapped.get("/chains/0/colliders"), ["b"])

    def test_a_listed_collider_cannot_lose_its_name(self):
        recipe = flounce.Recipe({"colliders": balls("a"),
                                 "chains": [{"root": "A", "ignore_colliders": ["a"]}]})
        with self.assertRaisesRegex(flounce.Error, 'lists "a"'):
            recipe.change({"/colliders/0/name": None})

    def test_a_name_that_an_override_appends_is_followed(self):
        recipe = flounce.Recipe({"colliders": balls("a"), "chains": chains("A"),
                                 "clips": override({"/chains/0/ignore_colliders/-": "a"})})
        self.assertEqual(recipe.change({"/colliders/0/name": "b"}).get("/clips/0/set"),
                         {"/chains/0/ignore_colliders/-": "b"})
        self.assertEqual(recipe.remove("colliders", 0).get("/clips/0/set"), {})

    def test_a_rename_that_an_override_cannot_follow_is_refused(self):
        recipe = flounce.Recipe({"colliders": balls("a1", "a2"), "chains": chains("A"),
                                 "clips": override({"/chains/0/colliders/-": "a*"})})
        with self.assertRaisesRegex(flounce.Error, "/clips/0/set/.*set the whole list"):
            recipe.change({"/colliders/0/name": "b"})

    def test_a_new_collider_is_met_and_takes_no_name_that_is_ignored(self):
        recipe = flounce.Recipe({
            "colliders": balls("a"), "chains": [{"root": "Skirt1", "ignore_colliders": ["Leg_L"]}],
            "clips": override({"/chains/0/colliders": ["a"]})}).add_collider(RIG, "Leg_L")
        self.assertEqual(recipe.for_clip("Run").get("/chains/0/colliders"), ["a", "Leg_L 2"])

    def test_a_copy_and_a_mirror_keep_the_note_and_the_overrides(self):
        recipe = flounce.Recipe({"colliders": [{**balls("a")[0], "bone": "Leg_L", "note": "boot"},
                                               *balls("b")],
                                 "clips": override({"/colliders/0/radius": 1})})
        found = recipe.duplicate("colliders", 0).mirror_collider(RIG, 1).for_clip("Run")
        self.assertEqual([(ball["note"], ball["radius"], ball["mirror"])
                          for ball in found.get("/colliders")],
                         [("boot", 1, False), ("boot", 1, True), (None, None, False)])
        with self.assertRaisesRegex(flounce.RecipeError, "no bone of the other side"):
            recipe.mirror_collider(RIG, 1)


class Chains(support.Case):
    def test_a_chain_above_another_leaves_it_out(self):
        recipe = flounce.Recipe({"chains": chains("Hem")}).add_chain(RIG, "Skirt1", damping=0.2)
        self.assertEqual(recipe.to_dict()["chains"][1],
                         {"root": "Skirt1", "damping": 0.2, "exclude": ["Hem"]})
        self.assertEqual(recipe.bone_chains(RIG), [-1, 1, -1, -1, 0, -1, -1, -1, -1])

    def test_an_item_that_is_not_there_is_refused(self):
        with self.assertRaisesRegex(flounce.Error, 'no item 1 in "chains", which has 1'):
            flounce.Recipe({"chains": chains("Hem")}).remove("chains", 1)
