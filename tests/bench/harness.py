"""Runs each suite_*.py here, which defines `measure(bench)`, and prints what they record.

A shared machine has slow spells that outlast any one measurement. So a suite may set ROUNDS: it
then runs that many times, and each timed program, ours or a peer, counts with its least times."""
import argparse
import importlib
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))
support = importlib.import_module("support")


@dataclass
class Usage:
    """What a process and its children took, and what it printed."""
    cpu: float
    wall: float
    output: str


class Bench:
    def __init__(self, folder):
        self.folder = folder
        self.ratios = {}
        self.raw = {}
        self.missed = []
        self.least = {}
        self.is_last_round = True
        # The vector instruction sets of this machine, best first.
        self.isas = [isa for isa in ("avx512", "avx2", "sse2", "neon")
                     if support.flounce("schema", "--isa", isa, status=None).returncode == 0]

    def program(self, name, *words):
        return self.timed(support.BUILD / "bench" / f"bench_{name}", *words)

    def timed(self, *words):
        """The JSON that a command prints, with the least times that it has given so far."""
        result = json.loads(support.run(*words).stdout)
        for clock in {"cpu", "wall"} & result.keys():
            result[clock] = min(result[clock], self.least.get((words, clock), result[clock]))
            self.least[words, clock] = result[clock]
        return result

    def usage(self, *words, **options):
        """Runs a command to its end."""
        start = time.perf_counter()
        with subprocess.Popen([str(word) for word in words], stdout=subprocess.PIPE, text=True,
                              **options) as process:
            output = process.stdout.read()
            _, status, used = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise RuntimeError(f"{words[0]} ended with {process.returncode}")
        return Usage(used.ru_utime + used.ru_stime, time.perf_counter() - start, output)

    def megabytes(self, *words):
        """The peak of a command's largest process. Our own child would start from our peak."""
        return int(support.run("time", "--format", "%M", *words).stderr.split()[-1]) / 1024

    def ratio(self, key, top, bottom, unit, at_least=None, at_most=None):
        """Records top / bottom: for a speed-up, the peer's time over ours."""
        self.ratios[key] = round(top / bottom, 3)
        self.raw[key] = {"top": top, "bottom": bottom, "unit": unit}
        self._show(key, top / bottom, f"x  ({top:.4g} / {bottom:.4g} {unit})", at_least, at_most)

    def figure(self, key, value, unit, at_least=None, at_most=None):
        """Records a plain figure, such as memory or the distance between two outputs."""
        self.raw[key] = {"value": value, "unit": unit}
        self._show(key, value, f" {unit}", at_least, at_most)

    def _show(self, key, value, detail, at_least, at_most):
        if not self.is_last_round:
            return
        verdict = ""
        if at_least is not None or at_most is not None:
            met = value >= at_least if at_least is not None else value <= at_most
            target = f">= {at_least:g}" if at_least is not None else f"<= {at_most:g}"
            verdict = f"target {target}: {'met' if met else 'MISSED'}"
            self.raw[key].update(target=target, met=met)
            self.missed += [] if met else [key]
        print(f"{key:44} {value:9.4g}{detail:44} {verdict}".rstrip(), flush=True)


def processor_name():
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.machine()


def main():
    known = sorted(path.stem[len("suite_"):] for path in HERE.glob("suite_*.py"))
    parser = argparse.ArgumentParser(prog="./run bench")
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(known))
    parser.add_argument("--json", type=Path, metavar="FILE", help="also write the results here")
    options = parser.parse_args()
    for name in set(options.suites) - set(known):
        parser.error(f"no suite {name}; there are {', '.join(known)}")

    with tempfile.TemporaryDirectory(prefix="flounce-bench-") as folder:
        bench = Bench(Path(folder))
        machine = {"processor": processor_name(), "cores": len(os.sched_getaffinity(0)),
                   "system": platform.system()}
        isa = bench.isas[0] if bench.isas else "scalar"
        print(f"{machine['processor']}, {machine['cores']} cores, {isa}")
        for name in options.suites or known:
            print(f"\n{name}", flush=True)
            suite = importlib.import_module(f"suite_{name}")
            for rounds_left in reversed(range(getattr(suite, "ROUNDS", 1))):
                bench.is_last_round = rounds_left == 0
                suite.measure(bench)

    print(f"\nTargets missed: {', '.join(bench.missed) or 'none'}")
    if options.json:
        results = {"ratios": bench.ratios, "machine": machine, "isa": isa, "raw": bench.raw}
        options.json.write_text(json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    main()
