"""The peers' side of each comparison. It runs in their environment, which need not have highlit."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import timing
from benchmarks.timing import Row, Timings, seconds


class ASReview:
    """Its default model alone: its database, which highlit's timings include, is left out."""

    def __init__(self, rows: list[Row]) -> None:
        import asreview
        import pandas as pd
        from asreview.models.models import get_ai_config

        self.cycle = asreview.ActiveLearningCycle.from_meta(get_ai_config()["value"])
        self.features = self.cycle.transform(pd.DataFrame(rows).rename(columns={"text": "abstract"}))
        self.decided: dict[int, bool] = {}

    def next(self, count: int) -> list[str]:
        import numpy as np

        rows = list(self.decided)
        self.cycle.fit(self.features[rows], np.array(list(self.decided.values()), int))
        rest = np.delete(np.arange(self.features.shape[0]), rows)
        return list(map(str, rest[self.cycle.rank(self.features[rest])[:count]]))

    def label(self, id: str, label: str) -> None:
        self.decided[int(id)] = label == "relevant"


def screen_records(pile: str, truth: str, decisions: str) -> Timings:
    rows = timing.read(pile)
    timing.screen(lambda: ASReview(rows[:100]), truth, 10)  # loads the libraries
    return timing.screen(lambda: ASReview(rows), truth, int(decisions))


def refit(pile: str, labelled: str, model: str) -> Timings:
    """SetFit with its default training, which starts afresh when a label is added."""
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    pool, examples = list(map(_text, timing.read(pile))), timing.read(labelled)
    data = Dataset.from_dict(
        {"text": list(map(_text, examples)), "label": [row["label"] for row in examples]}
    )
    setfit = SetFitModel.from_pretrained(model)

    def work() -> None:
        with TemporaryDirectory() as folder:
            arguments = TrainingArguments(output_dir=folder, save_strategy="no", report_to="none")
            Trainer(model=setfit, args=arguments, train_dataset=data).train()
        setfit.predict_proba(pool)

    return {"refit": seconds(work)}


def encode(passages: str, model: str) -> Timings:
    from sentence_transformers import SentenceTransformer

    texts, encoder = json.loads(Path(passages).read_bytes()), SentenceTransformer(model, device="cpu")
    encoder.encode(texts[:8])
    return {"encode": seconds(lambda: encoder.encode(texts, prompt="query: "))}


def _text(row: Row) -> str:
    return f"{row['title']}\n{row['text']}"


if __name__ == "__main__":
    timing.main(globals())
