import itertools
import json
import math

import release
import support

# A release may improve motion, so a swing need only be about as large as it was.
SIZE_FACTOR = 1.5
NO_SWING_METRES = 0.001
SAME_PLACE_METRES = 0.05


def frozen(name):
    assert release.RELEASES
    return [(folder, json.loads((folder / name).read_text())) for folder in release.RELEASES]


class Releases(support.Case):
    def test_old_hosts_recipes_states_and_manifests_give_motion_of_about_the_same_size(self):
        for folder, then in frozen("motion.json"):
            now = release.motion(folder, self.folder)
            self.assertEqual(now.keys(), then.keys())
            self.assertTrue(all(math.isfinite(sum(place)) for place in now.values()))
            animated = release.host_points(folder, self.folder, folder / "model.glb")
            for run, keys in itertools.groupby(then, lambda key: key.split("/")[:2]):
                with self.subTest(run):
                    self.compare(list(keys), now, then, animated)

    def compare(self, keys, now, then, animated):
        labels = [key.split("/", 1)[1] for key in keys]
        if len(keys) == 1 or labels[0] not in animated:
            # The picture's depth, or particles and their count.
            for key in keys:
                self.assertLess(math.dist(now[key], then[key]), SAME_PLACE_METRES, key)
            return
        size, old_size = (sum(math.dist(points[key], animated[label])
                              for key, label in zip(keys, labels)) for points in (now, then))
        # Release 1 put an unbaked clip of the same name ahead of one from `clips_from`.
        if old_size > NO_SWING_METRES or not keys[0].startswith("model_tail.glb/"):
            self.assertLess(size, old_size * SIZE_FACTOR + NO_SWING_METRES)
        self.assertGreater(size, old_size / SIZE_FACTOR - NO_SWING_METRES)

    def test_old_recipes_keep_their_chains_clear_of_their_colliders(self):
        report = self.folder / "report.json"
        for folder in release.RELEASES:
            # The hair of controls.json hangs from outside its cage, so it never was clear.
            for recipe in set(folder.glob("recipes/*.json")) - {folder / "recipes/controls.json"}:
                support.flounce("bake", folder / "model.glb", "--recipe", recipe, "--clip", "Run",
                                "--clip", "Jump", "-o", self.folder / "out.glb", "--report", report,
                                "--draft")
                for clip in json.loads(report.read_text())["clips"]:
                    with self.subTest(recipe=recipe.name, clip=clip["name"]):
                        self.assertTrue(clip["penetration"]["passed"], clip["penetration"])

    def test_no_command_or_option_is_gone(self):
        now = release.command_line()
        for _, then in frozen("command_line.json"):
            for command, options in then.items():
                self.assertLessEqual(set(options), set(now[command]), command)

    def test_each_recipe_key_takes_what_it_took_and_a_new_default_has_an_upgrade_step(self):
        changelog = (support.ROOT / "CHANGELOG.md").read_text()
        keys = release.recipe_keys()
        for _, table in frozen("recipe_keys.json"):
            for path, then in table.items():
                with self.subTest(path):
                    now = keys[path]
                    for fact in ("x-kind", "x-unit"):
                        self.assertEqual(now.get(fact), then.get(fact))
                    if now.get("default") != then.get("default"):
                        self.assertIn(f"--set {path}={json.dumps(then.get('default'))}", changelog)
                    self.assertLessEqual(now.get("minimum", 0), then.get("minimum", 0))
                    self.assertGreaterEqual(now.get("maximum", 0), then.get("maximum", 0))
                    self.assertLessEqual(set(then.get("enum", [])), set(now.get("enum", [])))
