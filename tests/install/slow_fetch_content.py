import unittest

import support
from outside import OutsideCase


class FetchContent(OutsideCase):
    @unittest.skipUnless((support.ROOT / ".git").exists(), "needs a git checkout")
    def test_a_project_builds_the_last_commit_and_bakes(self):
        commit = support.run("git", "rev-parse", "HEAD", cwd=support.ROOT).stdout.strip()
        self.assert_builds_and_bakes(f"-DFLOUNCE_URL={support.ROOT.as_uri()}",
                                     f"-DFLOUNCE_COMMIT={commit}")
