"""The choice of an action's slot, on a model of Blender 4.4's API. inside/shared_actions.py tries
the real one."""
import runpy
import unittest
from types import SimpleNamespace as Data

import support

slots = Data(**runpy.run_path(support.ROOT / "hostsdk/blender/flounce_blender/scene/slots.py"))
BONES = ['pose.bones["hips"]', 'pose.bones["tail"]']
HERO = Data(name="Hero", pose=Data(bones=[Data(path_from_id=lambda path=path: path)
                                          for path in BONES]))
PROP = ("Chair", ["location"], ["Chair"])
DOG = ("Dog", ['pose.bones["paw"].scale', 'pose.bones["tail"].scale'], ["Dog"])


def humanoid(name, *users):
    return name, [f"{path}.location" for path in BONES], users


def action_of(*contents):
    """Takes the name, data paths and users of each slot. Their handles count from 1."""
    bags = [Data(slot_handle=handle, fcurves=[Data(data_path=path) for path in paths])
            for handle, (_, paths, _) in enumerate(contents, 1)]
    return Data(slots=[Data(handle=handle, name_display=name, users=lambda users=users: users)
                       for handle, (name, _, users) in enumerate(contents, 1)],
                layers=[Data(strips=[Data(channelbags=bags[::-1])])])


class Choosing(unittest.TestCase):
    def test_the_slot_is_the_one_with_the_owner_s_bones(self):
        self.assertEqual(slots.choose(HERO, action_of(PROP, DOG, humanoid("Take")), []), 3)

    def test_no_other_object_s_slot_is_taken_for_want_of_one(self):
        self.assertEqual(slots.choose(HERO, action_of(PROP, DOG), []), slots.NONE)

    def test_among_twins_it_is_the_one_of_its_name_or_else_a_free_one(self):
        twin = humanoid("Twin", "Twin")
        free, own = humanoid("Take"), humanoid("Hero")
        self.assertEqual(slots.choose(HERO, action_of(twin, free, own), []), 3)
        self.assertEqual(slots.choose(HERO, action_of(twin, free), []), 2)

    def test_the_artist_s_choice_comes_first(self):
        action, other = action_of(humanoid("Hero"), humanoid("Tired")), action_of(PROP)
        players = [Data(action=other, action_slot=other.slots[0]),
                   Data(action=action, action_slot=None),
                   Data(action=action, action_slot=action.slots[1])]
        self.assertEqual(slots.choose(HERO, action, players), 2)

    def test_only_that_slot_s_curves_are_read(self):
        action = action_of(PROP, DOG)
        self.assertEqual([curve.data_path for curve in slots.curves_of(action, 1)], ["location"])
        self.assertEqual(slots.curves_of(action, slots.NONE), [])

    def test_a_slot_that_blender_picked_is_put_right(self):
        action = action_of(PROP, humanoid("Take"))
        player = Data(action=None, action_slot=action.slots[0])
        for slot, expected in ((2, action.slots[1]), (slots.NONE, None)):
            slots.assign(player, action, slot)
            self.assertIs(player.action_slot, expected)
