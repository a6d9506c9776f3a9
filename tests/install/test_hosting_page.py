import re

import support
from support import run


class HostingPage(support.Case):
    def test_its_program_makes_a_tail_lag_swing_past_and_settle(self):
        page = (support.ROOT / "docs/hosting.md").read_text()
        source = re.search(r"```c\n(.*?)```", page, re.DOTALL)[1]
        run("cc", "-std=c99", "-Wall", "-Wextra", "-Werror", "-I", support.ROOT / "hostsdk/include",
            "-xc", "-", "-ldl", "-o", self.folder / "tail", input=source)
        lines = run(self.folder / "tail", support.PLUGIN).stdout.splitlines()
        leads = [float(line.split()[3]) - float(line.split()[1]) for line in lines]
        self.assertLess(min(leads[:10]), -0.03)
        self.assertGreater(max(leads[10:]), 0.03)
        self.assertAlmostEqual(leads[-1], 0, delta=0.002)
