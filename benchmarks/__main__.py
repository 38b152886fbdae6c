"""Time highlit's features, with peak memory and beside its peers, and print a Markdown table."""

import argparse
import os
import platform
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks import table
from benchmarks.bench import Bench, Sizes
from benchmarks.cases import CASES
from benchmarks.timing import WARM_UP


def parser() -> argparse.ArgumentParser:
    listing = "\n".join(f"  {name:10}{case.__doc__}" for name, case in CASES.items())
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        epilog=f"cases:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", type=Path, help="a review with a decision on every record")
    parser.add_argument(
        "--only", nargs="+", choices=CASES, default=CASES, metavar="CASE", help="run only these"
    )
    parser.add_argument("--peers", metavar="PYTHON", help="a Python with benchmarks/peers.txt installed")
    for name, size in vars(Sizes()).items():
        parser.add_argument(
            f"--{name}", type=int, default=size, metavar="N", help=f"records (default {size:,})"
        )
    return parser


def main() -> None:
    args = parser().parse_args()
    if min(args.small, args.large, args.huge) < 2 * WARM_UP:
        sys.exit(f"--small, --large and --huge must be at least {2 * WARM_UP}, to leave records to screen.")
    sizes = Sizes(args.sample, args.small, args.large, args.huge)
    memory = psutil.virtual_memory().total / 2**30
    print(f"{args.file.name}; {platform.system()}, {os.cpu_count()} cores, {memory:.0f} GiB\n")
    print(table.HEADER)
    with TemporaryDirectory(prefix="highlit-benchmarks-") as folder:
        bench = Bench(args.file, Path(folder), sizes, args.peers)
        for name in args.only:
            started = time.perf_counter()
            for row in CASES[name](bench):
                print(table.line(row), flush=True)
            print(f"{name} took {time.perf_counter() - started:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main()
