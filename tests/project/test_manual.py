import re
import unittest

from support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        yield (page.parent / path).resolve() if path else page, anchor


class Manual(unittest.TestCase):
    def test_every_link_leads_somewhere(self):
        broken = [f"{page.name}: {target}#{anchor}" for page in PAGES
                  for target, anchor in links(page)
                  if not target.exists() or (anchor and anchor not in anchors(target))]
        self.assertEqual(broken, [])

    def test_the_readme_lists_every_page(self):
        self.assertEqual(set(PAGES[1:]) - {target for target, _ in links(PAGES[0])}, set())

    def test_the_readmes_films_are_under_2_mb(self):
        for name in "demo.gif", "finale.webp":
            self.assertLess((ROOT / "docs/images" / name).stat().st_size, 2_000_000)
