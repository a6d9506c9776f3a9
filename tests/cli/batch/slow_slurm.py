"""The SDK's job-array script, on a real Slurm that only this test can reach."""
import os
import unittest

from cli.batch.library import Library
from support import FLOUNCE, ROOT, needs_program, run


@needs_program("sbatch")
@unittest.skipUnless(os.geteuid() == 0, "Slurm's daemons run only as root")
class Slurm(Library):
    def test_job_array_and_merge_give_the_bytes_of_one_run(self):
        self.manifest = self.manifest.with_name("all $clips.json")
        self.describe(sheets="all", report="all_report")
        self.batch()
        whole = self.take_results()

        jobs = run("unshare", "--net", ROOT / "tests/cli/batch/with_slurm.sh",
                   self.folder / "slurm", ROOT / "hostsdk/farm/slurm_batch.sh", self.manifest, 3,
                   "--time=10", "--array=1-3%2", "--export=NONE",
                   env={"PATH": os.defpath + ":/usr/sbin", "FLOUNCE": str(FLOUNCE)}).stdout
        self.assertEqual(jobs.count("JobState=COMPLETED"), 4, jobs)
        self.assertEqual(len(list(self.folder.glob("slurm_logs/shard_*.log"))), 3)
        self.assertEqual(self.take_results(), whole)
