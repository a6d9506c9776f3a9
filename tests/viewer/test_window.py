"""Works the window as an artist would, and judges it by the files that it writes."""
import json
import os
import shutil

import support
from viewer.desktop import Desktop, needs_desktop

DANCER = support.FIXTURES / "dancer.glb"


class WithoutWindow(support.Case):
    def test_it_says_when_the_viewer_is_absent(self):
        alone = shutil.copy(support.FLOUNCE, self.folder)
        result = support.run(alone, "view", DANCER, "--plugin", support.PLUGIN, status=1)
        self.assertIn("the viewer is not installed", result.stderr)

    def test_the_command_line_links_no_gtk(self):
        libraries = support.run("ldd", support.FLOUNCE).stdout
        self.assertIn("libjansson", libraries)
        self.assertNotIn("libgtk", libraries)

    @needs_desktop
    def test_it_says_when_there_is_no_display(self):
        environment = {**os.environ, "GDK_BACKEND": "x11"}
        environment.pop("DISPLAY", None)
        result = support.flounce("view", DANCER, status=1, env=environment)
        self.assertIn("there is no display", result.stderr)


@needs_desktop
class InWindow(support.Case):
    def setUp(self):
        super().setUp()
        self.recipe = self.folder / "dancer.json"
        shutil.copy(support.FIXTURES / "dancer.json", self.recipe)
        self.original = self.saved()
        self.desk = Desktop(self.folder)
        self.addCleanup(self.desk.close)
        self.desk.open(DANCER, "--recipe", self.recipe)
        self.desk.keys("Home")
        self.desk.settle()

    def tearDown(self):
        self.assertNotRegex(self.desk.log(), "CRITICAL|Theme parser|Sanitizer")

    def saved(self):
        return json.loads(self.recipe.read_text())

    def save(self):
        self.desk.keys("ctrl+s")
        self.desk.wait(lambda: "•" not in self.desk.layout["title"])
        return self.saved()

    def select_capsule(self, index, name):
        """Shapes overlap, and each click on one spot selects the next of them."""
        for _ in range(8):
            if self.desk.text("selection") != name:
                self.desk.click(self.desk.target(f"collider:{index}"))
                self.desk.settle()
        self.assertEqual(self.desk.text("selection"), name)

    def curve_point(self, key, index):
        x, y, _, _ = self.desk.box(f"Graph:{key}")
        across, down = self.desk.layout["widgets"][f"Graph:{key}"]["points"][index]
        return x + across, y + down

    def test_a_setting_is_keyed_retimed_and_picked_from_variations_and_a_chain_is_held(self):
        desk = self.desk
        desk.click("outline:Tail_0")
        desk.click("Key:/stiffness")
        desk.click(desk.place("ruler", 0.5))
        desk.click("Vary:/stiffness")
        desk.wait_for_text("variation:2", "0.24")
        desk.click("variation:2")
        desk.keys("Escape")
        middle = desk.layout["frame"]
        desk.drag(desk.place("keys", 0.5, 0.7), 100, 0)
        self.assertGreater(desk.layout["frame"], middle + 10)
        self.assertEqual(self.save()["chains"][-1]["stiffness"],
                         [["0f", 0.12], [f"{desk.layout['frame']}f", 0.24]])
        desk.keys("Home")
        self.assertEqual(desk.text("/stiffness"), "0.12")

        desk.xdotool("keydown", "shift")
        desk.drag(desk.place("ruler", 0.25), 100, 0)
        desk.xdotool("keyup", "shift")
        (keys,) = self.save()["clips"][-1]["set"].values()
        self.assertEqual([value for _, value in keys], [0, 1, 1, 0])
        self.assertEqual(keys[2][0], f"{desk.layout['frame']}f")

    def test_edits_by_mouse_bake_the_same_bytes_as_the_command_line(self):
        desk = self.desk
        self.select_capsule(5, "shin_L")
        desk.drag(desk.target("handle:0"), 25, 0)
        desk.click("outline:Hair")
        desk.drag(self.curve_point("/stiffness", -1), 0, -20)
        damping = desk.text("/damping")
        desk.drag("/damping", 60, 0)
        desk.wait(lambda: float(desk.text("/damping")) > float(damping) + 0.1)
        desk.keys("ctrl+z")
        desk.wait(lambda: desk.text("/damping") == damping)
        saved = self.save()

        expected = self.original
        offset = saved["colliders"][5]["offset"]
        self.assertGreater(abs(offset[0]), 0.02)
        expected["colliders"][5]["offset"][0] = offset[0]
        tip = saved["chains"][0]["stiffness"]["curve"][-1]
        for chain in expected["chains"][:2]:
            # The graph is 80 pixels high, and runs from 0 to 2.
            self.assertAlmostEqual(tip[1] - chain["stiffness"]["curve"][-1][1], 0.5, delta=0.021)
            chain["stiffness"]["curve"][-1] = tip
        self.assertEqual(saved, expected)

        desk.click("bake")
        desk.choose_file("Bake All Clips", self.folder / "window.glb")
        desk.wait_for_text("message", "Baked 5 clips")
        for name, recipe in (("same", self.recipe), ("other", support.FIXTURES / "dancer.json")):
            support.flounce("bake", DANCER, "--recipe", recipe, "-o", self.folder / f"{name}.glb")
        window, same, other = ((self.folder / f"{name}.glb").read_bytes()
                               for name in ("window", "same", "other"))
        self.assertTrue(window == same)
        self.assertTrue(window != other)

    def test_a_frame_looks_the_same_from_either_side(self):
        desk = self.desk
        pictures = []
        for keys in (("Home", "Right", "Right"), ("End",), ("Left",) * 118):
            desk.keys(*keys)
            desk.settle()
            pictures.append(desk.pixels("viewport"))
        self.assertEqual(desk.layout["frame"], 2)
        self.assertTrue(pictures[0] == pictures[2])
        desk.click("ruler")
        desk.settle()
        self.assertEqual(desk.layout["frame"], 60)
        self.assertTrue(pictures[0] != desk.pixels("viewport"))

    def test_the_character_is_shaken_and_the_view_turned_by_dragging(self):
        desk = self.desk
        still = desk.pixels("viewport")
        desk.drag("viewport", 120, 0, release=False)
        desk.wait(lambda: desk.layout["live"] and desk.pixels("viewport") != still)
        desk.xdotool("mouseup", 1)
        desk.drag(desk.place("viewport", 0.05, 0.3), 100, 0)
        desk.settle()
        self.assertFalse(desk.layout["live"])
        self.assertTrue(desk.pixels("viewport") != still)
        self.assertNotIn("•", desk.layout["title"])

    def test_bones_become_chains_and_carry_mirrored_colliders(self):
        desk = self.desk
        desk.click("Bones")
        desk.type_into("bone-search", "lowerarm_l")
        desk.keys("c", "m")
        desk.wait(lambda: "collider:12 twin" in desk.layout["targets"])
        desk.type_into("/radius", "thick")
        desk.wait_for_text("message", "expected a number")
        desk.type_into("/radius", "0,03")
        desk.keys("ctrl+f")
        desk.xdotool("type", "Tail_3")
        desk.keys("Return")
        desk.click("add-chain")
        saved = self.save()
        added = saved["colliders"][12]
        self.assertEqual((added["bone"], added["radius"], added["mirror"]),
                         ("LowerArm_L", 0.03, True))
        self.assertEqual((saved["chains"][14]["exclude"], saved["chains"][15]),
                         (["Tail_3"], {"root": "Tail_3"}))

    def test_it_follows_the_disk_and_asks_before_dropping_edits(self):
        desk = self.desk
        desk.click("outline:Tail_0")
        self.original["chains"][14]["damping"] = 0.33
        self.write_json("dancer.json", self.original)
        desk.wait_for_text("/damping", "0.33")
        desk.type_into("/damping", "0.44")
        self.recipe.write_text("{}")
        desk.answer("keep")
        desk.wait(lambda: not desk.layout["asking"])
        desk.focus(desk.window)
        desk.keys("ctrl+q")
        desk.answer("cancel")
        desk.wait(lambda: not desk.layout["asking"])
        desk.focus(desk.window)
        desk.keys("ctrl+q")
        desk.answer("save")
        self.assertEqual(desk.viewer.wait(60), 0)
        self.assertEqual(self.saved()["chains"][14]["damping"], 0.44)
        self.assertEqual((self.folder / "dancer.json.bak").read_text(), "{}")
