import gzip

import numpy as np
import pytest
from neural.toy import FILLER, SIGNS, taught

from highlit import Classifier
from highlit.errors import InputError
from highlit.learn import methods
from highlit.learn.neural.vectors import load_vectors
from highlit.records import Record
from highlit.text.corpus import Corpus

GLOVE = "Paris 9 9\nparis 3 0\nCafé 0 3\n. . . 0 3\n".encode().replace(b"9 9", b"0 -3")
BINARY = b"3 2\n" + b"".join(
    word.encode() + b" " + np.array(vector, "<f4").tobytes() + b"\n"
    for word, vector in {"paris": (3, 0), "Paris": (0, -3), "Café": (0, 3)}.items()
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE),
        ("w.vec", b"4 2\r\n" + GLOVE),
        ("w.bin", BINARY),
        ("w.bin.gz", gzip.compress(BINARY)),
    ],
)
def test_each_kind_of_file(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert load_vectors(["café", "absent", "paris"], str(tmp_path / name)).tolist() == [
        [0, 3],
        [0, 0],
        [3, 0],
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", b""),
        ("a.txt", b"a 1 2\nb 1\n"),
        ("a.txt", b"a 1 nan\n"),
        ("a.txt", b"just some words\n"),
        ("a.txt", b"a 0 0\n"),
        ("a.bin", BINARY[:-9]),
        ("a.bin", GLOVE),
        ("a.bin", b"1 99999999999\na "),
        ("a.gz", GLOVE),
        ("a.gz", gzip.compress(GLOVE)[:-12]),
    ],
)
def test_a_broken_file_is_named_in_one_line(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=r"\ACannot read word vectors from .*a\.\w+: .+\Z"):
        load_vectors(["a"], str(tmp_path / name))


def test_a_model_on_a_file_s_vectors_is_saved_and_notices_another_file(tmp_path):
    path, words = tmp_path / "glove.txt", [*FILLER, *SIGNS["food"], *SIGNS["space"]]
    path.write_text(
        "".join(f"{w} {' '.join(map(str, row))}\n" for w, row in zip(words, np.eye(18), strict=True))
    )
    model = Classifier("dual-cnn", options={"vectors": str(path), "schedule": "quick"})
    model.fit(["bread table", "rocket table"], ["food", "space"], [["bread"], ["rocket"]]).save(
        tmp_path / "m"
    )
    assert Classifier.load(tmp_path / "m").predict(["rocket", "bread"]).tolist() == ["space", "food"]
    path.write_text("bread 1 2\n")
    with pytest.raises(InputError, match="no longer"):
        model.predict(["bread"])
    with pytest.raises(InputError, match="No word"):
        model.fit(["uno", "dos"], ["a", "b"])


def test_auto_takes_the_encoder_s_vectors_and_says_when_it_cannot(monkeypatch, tiny_encoder):
    learner = methods.make("dual-cnn", 0, {"epochs": 1})
    monkeypatch.setenv("HIGHLIT_ENCODER", tiny_encoder)
    learner.fit(*taught())
    assert learner.layout == {"vectors": f"encoder:{tiny_encoder}", "width": 32}
    monkeypatch.setenv("HIGHLIT_ENCODER", "no/such-model")
    with pytest.warns(UserWarning, match="static word vectors"):
        learner.fit(*taught())
    assert learner.layout == {"vectors": "static", "width": 256}


@pytest.mark.parametrize("characters", [False, True])
def test_characters_carry_a_misspelt_word_that_the_file_lacks(tmp_path, characters):
    (tmp_path / "v.txt").write_text("table 1 0 0 0 0 0 0 0\n")
    options = {"vectors": str(tmp_path / "v.txt"), "characters": characters, "schedule": "quick"}
    model = Classifier("dual-cnn", options=options).fit(
        ["table sandwich", "table telescope"], ["food", "space"]
    )
    found = model.learner_.predict_proba(
        Corpus([Record(text="table sandwhich"), Record(text="table telescoop")])
    )
    assert (found[0, 0] - found[1, 0] > 0.5) == characters
