"""docs/limits.md says what plugin/base/bounds.h does."""
import re

import support

UNITS = {"": 1, "s": 1, "MiB": 1 << 20, "GiB": 1 << 30}


class Page(support.Case):
    def test_it_lists_each_limit_with_its_value(self):
        header = (support.ROOT / "plugin/base/bounds.h").read_text()
        page = (support.ROOT / "docs/limits.md").read_text()
        defined = {name: float(number) * 2 ** int(shift or 0) for name, number, shift in
                   re.findall(r"#define (\w+) \(?([\d.]+)U?L*(?: << (\d+))?", header)}
        listed = {name: int(number.replace(",", "")) * UNITS[unit] for number, unit, name in
                  re.findall(r"\| ([\d,]+) ?(\w*) \| `(\w+)` \|", page)}
        self.assertEqual(len(defined), header.count("#define"))
        self.maxDiff = None
        self.assertEqual(listed, defined)
