import json
import math

import release
import support

TOLERANCE_METRES = 1e-4


def frozen(name):
    assert release.RELEASES
    return [(folder, json.loads((folder / name).read_text())) for folder in release.RELEASES]


class Releases(support.Case):
    def test_old_hosts_recipes_states_and_manifests_keep_their_motion(self):
        for folder, then in frozen("motion.json"):
            now = release.motion(folder, self.folder)
            self.assertEqual(now.keys(), then.keys())
            moved = [key for key in then if not math.dist(now[key], then[key]) <= TOLERANCE_METRES]
            self.assertEqual(moved, [])

    def test_no_command_or_option_is_gone(self):
        now = release.command_line()
        for _, then in frozen("command_line.json"):
            for command, options in then.items():
                self.assertLessEqual(set(options), set(now[command]), command)

    def test_each_recipe_key_keeps_its_default_and_takes_what_it_took(self):
        keys = release.recipe_keys()
        for _, table in frozen("recipe_keys.json"):
            for path, then in table.items():
                with self.subTest(path):
                    now = keys[path]
                    for fact in ("x-kind", "x-unit", "default"):
                        self.assertEqual(now.get(fact), then.get(fact))
                    self.assertLessEqual(now.get("minimum", 0), then.get("minimum", 0))
                    self.assertGreaterEqual(now.get("maximum", 0), then.get("maximum", 0))
                    self.assertLessEqual(set(then.get("enum", [])), set(now.get("enum", [])))
