"""What the SDK's job-array script submits, seen by a stand-in for sbatch."""
import json
import os
import sys

from cli.batch.library import Library
from support import FLOUNCE, ROOT, run

SBATCH = f"""#!{sys.executable}
import json, os, sys
with open(os.environ["SUBMITTED"], "a") as log:
    print(json.dumps([sys.argv[1:], sys.stdin.read(), os.getenv("SBATCH_ARRAY_INX")]), file=log)
print("41;cluster")
"""


class Script(Library):
    def submit(self, *options):
        """The words, the script and the inherited array of the shards' job and of the merge."""
        sbatch, log = self.folder / "bin/sbatch", self.folder / "submitted"
        sbatch.parent.mkdir(exist_ok=True)
        sbatch.write_text(SBATCH)
        sbatch.chmod(0o755)
        log.write_text("")
        run(ROOT / "hostsdk/farm/slurm_batch.sh", self.manifest, 2, *options,
            env={"PATH": f"{sbatch.parent}:{os.defpath}", "FLOUNCE": str(FLOUNCE),
                 "SUBMITTED": str(log), "SBATCH_ARRAY_INX": "1-2"})
        return [json.loads(line) for line in log.read_text().splitlines()]

    def test_the_merge_gets_no_array_and_no_export(self):
        for own in (["--array=1-2%1", "--export=NONE"], ["--array", "2", "--export", "A=1"],
                    ["-a", "2"], ["-a2"]):
            with self.subTest(own):
                (shards, _, _), (merge, _, array) = self.submit("-p", "render", *own, "--time=5")
                self.assertEqual(shards[-len(own) - 3:], ["-p", "render", *own, "--time=5"])
                self.assertEqual(merge[-4:],
                                 ["-p", "render", "--time=5", "--dependency=afterany:41"])
                self.assertEqual([word for word in merge if word.startswith(("--ar", "--ex"))], [])
                self.assertIsNone(array)

    def test_a_requeued_job_adds_to_its_log(self):
        for words, _, _ in self.submit():
            self.assertIn("--open-mode=append", words)

    def test_the_jobs_need_no_environment_and_keep_names_as_text(self):
        self.manifest = self.manifest.with_name("it's $(all) \"clips\".json")
        self.describe(report="all_report")
        (_, shard, _), (_, merge, _) = self.submit("--export=NONE")
        for number in "12":
            run("/bin/bash", "-c", shard, env={"SLURM_ARRAY_TASK_ID": number})
        run("/bin/bash", "-c", merge, env={})
        self.assertEqual([job["error"] for job in self.jobs()], [None] * 5)
