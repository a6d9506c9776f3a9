"""Runs one test file from tests/: python3 -m support AREA/test_name.py [unittest options]."""
import sys
import unittest
from pathlib import Path

SKIPPED = 77

path = Path(sys.argv[1]).resolve()
sys.path.insert(0, str(path.parent))
result = unittest.main(path.stem, argv=[path.name, "-v", *sys.argv[2:]], exit=False).result
for test, reason in result.skipped:
    print(f"skipped: {test.id().split()[0]} {reason}")
if not result.wasSuccessful() or not (result.testsRun or result.skipped):
    sys.exit(1)
sys.exit(SKIPPED if len(result.skipped) >= result.testsRun else 0)
