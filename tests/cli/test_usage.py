import re

import support
from support import flounce


class Usage(support.Case):
    def test_each_command_has_help_within_100_columns(self):
        overview = flounce("--help").stdout
        commands = re.findall(r"^  (\w+)  ", overview.split("Common options")[0], re.MULTILINE)
        self.assertIn("schema", commands)
        for command in commands:
            text = flounce(command, "--help").stdout
            self.assertIn(f"Usage: flounce {command}", text)
            self.assertLessEqual(max(map(len, text.splitlines())), 100, command)

    def test_wrong_usage_exits_2_with_the_way_out(self):
        for words, advice in [([], "Usage"), (["shema"], "did you mean schema?"),
                              (["schema", "--thread", "2"], "--threads"),
                              (["schema", "--threads"], "--threads"),
                              (["schema", "--threads", "many"], "many"),
                              (["schema", "extra"], "extra")]:
            with self.subTest(words):
                result = flounce(*words, status=2)
                self.assertIn(advice, result.stderr)
                self.assertEqual(result.stdout, "")

    def test_common_options_may_come_before_the_command(self):
        result = flounce("-q", "--plugin", support.PLUGIN, "--threads=1", "schema")
        self.assertEqual(result.stdout, flounce("schema").stdout)
        self.assertIn("many", flounce("--threads", "many", "schema", status=2).stderr)

    def test_an_unknown_option_is_refused_alike_wherever_it_stands(self):
        for words in (["{}"], ["{}", "schema"], ["schema", "{}"], ["schema", "--help", "{}"],
                      ["schema", "{}", "--help"], ["help", "schema", "{}"], ["--version", "{}"],
                      ["view", "{}"]):
            for option, advice in (("--quite", "; did you mean --quiet?"),
                                   ("--qui", "; did you mean --quiet?"),
                                   ("-quiet", "; did you mean --quiet?"),
                                   ("--sparkle", " here; --help lists them")):
                with self.subTest(words=words, option=option):
                    result = flounce(*(word.format(option) for word in words), status=2)
                    self.assertEqual(result.stderr.splitlines()[0],
                                     f"flounce: {option} is not an option{advice}")
                    self.assertEqual(result.stdout, "")

    def test_a_short_option_takes_its_value_in_any_usual_way(self):
        model = support.FIXTURES / "dancer.glb"
        for words in (["-o", "a.json"], ["-ob.json"], ["-o=c.json"], ["-qo", "d.json"]):
            flounce("setup", *words, "--", model, cwd=self.folder)
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()),
                         ["a.json", "b.json", "c.json", "d.json"])
        for words, cause in ((["-o"], "-o needs a value"), (["--quiet=1"], "takes no value"),
                             (["-oa.json", "--output", "b.json"], "can be given only once")):
            self.assertIn(cause, flounce("setup", model, *words, status=2).stderr)

    def test_a_missing_or_foreign_plugin_is_named(self):
        for path in (self.folder / "gone.so", "libm.so.6"):
            self.assertIn(str(path), flounce("schema", "--plugin", path, status=1).stderr)

    def test_a_plugin_that_lacks_a_table_is_refused(self):
        source = 'void *flounce_get_interface(char *id) { return id[8] == \'c\' ? id : 0; }'
        plugin = self.folder / "old.so"
        support.run("cc", "-shared", "-fPIC", "-xc", "-", "-o", plugin, input=source)
        self.assertIn("too old", flounce("schema", "--plugin", plugin, status=1).stderr)

    def test_control_characters_do_not_reach_the_terminal(self):
        said = flounce("\x1b[2Jwipe", status=2).stderr
        self.assertNotIn("\x1b", said)
        self.assertIn("\\x1b[2jwipe", said.lower())

    def test_a_full_standard_output_is_a_failure(self):
        result = support.run("sh", "-c", '"$0" schema >/dev/full', support.FLOUNCE, status=1)
        self.assertIn("standard output", result.stderr)
