"""The benchmark command works. Its timings are no test's business."""

import subprocess
import sys
from pathlib import Path

from highlit import demo


def test_a_case_prints_a_markdown_table(tmp_path):
    review = demo.write(tmp_path)[1]
    command = [sys.executable, "-m", "benchmarks", review, "--only", "screen", "--small=400", "--large=500"]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True, check=True)
    rows = [line.strip("| ").split(" | ") for line in done.stdout.splitlines() if "| library |" in line]
    assert [(row[0], row[2]) for row in rows] == [
        (work, size) for size in ("400", "500") for work in ("first offer", "step")
    ]
    assert all(int(row[4].removesuffix(" MiB")) > 0 for row in rows)
