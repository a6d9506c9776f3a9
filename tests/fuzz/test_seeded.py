"""Each target takes its seeds, its kept findings and a short run of changes to them."""
import unittest

import support
from fuzz import campaign

RUNS = 2000


@unittest.skipUnless(campaign.FUZZER.exists(), "needs the build that `./run test fuzz` makes")
class Seeded(support.Case):
    def test_no_target_has_a_finding(self):
        for target in campaign.prepare(self.folder):
            with self.subTest(target):
                words = campaign.command(target, "-seed=1", f"-runs={RUNS}")
                log = support.run(*words, cwd=self.folder).stderr
                self.assertGreaterEqual(campaign.executions(log), RUNS)
