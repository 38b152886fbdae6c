"""Rerun the papers' experiments, and write results.md and the figures. Run it again to resume."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from highlit.errors import InputError, needs_extra, pick
from highlit.experiments import few_shot, reviews, screening, tweets
from highlit.experiments.data import Data
from highlit.experiments.study import Scale, Store, Study
from highlit.experiments.summary import section


def run(studies: Sequence[Study], store: Store, repeats: int | None) -> None:
    """Seed by seed, so that there is a complete table early on and later seeds only sharpen it."""
    for seed in range(max(study.repeats for study in studies) if repeats is None else repeats):
        for study in studies:
            if repeats is not None or seed < study.repeats:
                for arm, protocol in store.missing(study, seed):
                    print(f"{study.title}: {arm.setup.title}, seed {seed}", file=sys.stderr, flush=True)
                    store.run(study, arm, protocol, seed)


def report(studies: Sequence[Study], store: Store) -> Path:
    store.folder.mkdir(parents=True, exist_ok=True)
    sections = [section(study, store.curves(study), store.folder) for study in studies]
    path = store.folder / "results.md"
    path.write_text("\n\n".join(["# The papers' experiments", *sections]) + "\n", encoding="utf-8")
    return path


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m highlit.experiments", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("out", type=Path, help="the folder for runs, figures and results.md")
    parser.add_argument("--only", nargs="+", metavar="E1", help="run these experiments alone")
    parser.add_argument("--repeats", type=int, help="seeds for each experiment; 0 only reports")
    parser.add_argument(
        "--full", action="store_true", help="the papers' pools, budgets, schedules and repeats"
    )
    parser.add_argument("--bfloat16", action="store_true", help="multiply in bfloat16 where the CPU can")
    given = parser.parse_args(arguments)
    data, scale, store = Data(given.data), Scale(given.full), Store(given.out)
    studies = [
        study for part in (reviews, screening, few_shot, tweets) for study in part.studies(data, scale)
    ]
    try:
        with needs_extra("neural", "Running the experiments"):
            import torch
        if given.bfloat16:
            torch.set_float32_matmul_precision("medium")
        numbers = {number: number for study in studies for number in study.experiments}
        wanted = {pick(numbers, name.upper(), "experiment") for name in given.only or numbers}
        run([study for study in studies if wanted & {*study.experiments}], store, given.repeats)
        print(report(studies, store))
    except (InputError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(f"Stopped. The finished runs are in {report(studies, store)}; the same command resumes.")


if __name__ == "__main__":
    main()
