import support
from packages import CACHE
from support import run


@support.needs_program("micromamba")
class Workflow(support.Case):
    def test_actionlint_finds_no_fault(self):
        tool = CACHE / "tools/actionlint"
        if not (tool / "bin/actionlint").exists():
            run("micromamba", "create", "-y", "-p", tool, "-c", "conda-forge", "actionlint")
        run(tool / "bin/actionlint", support.ROOT / ".github/workflows/release.yml")
