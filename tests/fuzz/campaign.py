"""Fuzzes each target for some minutes; `./run fuzz` starts it. docs/fuzzing.md has the rest."""
import argparse
import re
import subprocess
import sys

import support
from fuzz import seeds

SANITIZED = support.ROOT / "build/fuzzer"
FUZZER = SANITIZED / "tests/fuzzer"


def prepare(folder):
    """Returns the names of the targets."""
    folder.mkdir(parents=True, exist_ok=True)
    return seeds.write(folder, SANITIZED / "lib/flounce-import")


def command(target, *options):
    """To run in a prepared folder. New inputs join the seeds there."""
    kept = [path for path in [seeds.KEPT / target] if path.is_dir()]
    return [FUZZER, f"--target={target}", "-max_len=8192", "-timeout=60", "-print_final_stats=1",
            f"-artifact_prefix={target}-", *options, target, *kept]


def executions(log):
    return int(re.search(r"number_of_executed_units: *(\d+)", log)[1])


def main():
    folder = SANITIZED / "fuzzing"
    targets = prepare(folder)
    parser = argparse.ArgumentParser(prog="./run fuzz")
    parser.add_argument("--minutes", type=float, default=10, help="for each target")
    parser.add_argument("targets", nargs="*", choices=[[], *targets], metavar="TARGET",
                        help=", ".join(targets))
    given = parser.parse_args()
    failed = False
    for target in given.targets or targets:
        log = folder / f"{target}.log"
        with open(log, "w") as file:
            status = subprocess.call(command(target, f"-max_total_time={given.minutes * 60:.0f}"),
                                     cwd=folder, stderr=file)
        count = executions(log.read_text(errors="replace"))
        print(f"{target}: {count} executions, {f'a finding in {log}' if status else 'no finding'}",
              flush=True)
        failed |= status != 0
    return failed


if __name__ == "__main__":
    sys.exit(main())
