"""A set's parsed questions, and skip-gram vectors of its training text. Both are cached."""

import hashlib
import json
import pickle
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar, cast

import numpy as np
from gensim.models import Word2Vec

DIMENSIONS = 100  # Table III's d
T = TypeVar("T")


class Word(NamedTuple):
    text: str
    relation: str
    head: int  # A position in the question. A root is its own head.
    depth: int
    sentence: int
    is_content: bool


Question = list[Word]
# A model at each of its settings or epochs: a name, and what guesses the answers of a split.
Fits = Iterator[tuple[str, Callable[[str], np.ndarray]]]


def parse(texts: list[str]) -> list[Question]:
    import spacy  # Slow to load, and seldom needed.

    parser = spacy.load("en_core_web_sm", enable=["tok2vec", "parser"])
    return [
        [
            Word(w.lower_, w.dep_, w.head.i, len([*w.ancestors]), n, w.is_alpha and not w.is_stop)
            for n, sentence in enumerate(tree.sents)
            for w in sentence
        ]
        for tree in parser.pipe(texts, batch_size=32)
    ]


class Corpus:
    """`questions` and `answers` by split. An answer is a position in `labels`, or else -1."""

    def __init__(self, folder: Path, cache: Path) -> None:
        self.cache = cache
        self.questions: dict[str, list[Question]] = {}
        self.answers: dict[str, np.ndarray] = {}
        self.labels: list[str] = []
        for split in ("train", "dev", "test"):
            lines = (folder / f"{split}.jsonl").read_bytes().splitlines()
            rows = [row for row in map(json.loads, lines) if row["answer"] is not None]
            self.labels = self.labels or sorted({row["answer"] for row in rows})
            known = {label: n for n, label in enumerate(self.labels)}
            self.answers[split] = np.array([known.get(row["answer"], -1) for row in rows])
            self.questions[split] = self.cached(parse, [row["question"] for row in rows])

    def cached(self, make: Callable[..., T], *arguments: object) -> T:
        key = hashlib.sha256(repr(arguments).encode()).hexdigest()[:16]
        path = self.cache / f"{make.__name__}-{key}.pickle"
        if not path.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            path.with_suffix(".part").write_bytes(pickle.dumps(make(*arguments)))
            path.with_suffix(".part").replace(path)
        return cast(T, pickle.loads(path.read_bytes()))

    def vectors(self, seed: int) -> tuple[dict[str, int], np.ndarray]:
        """Each training word's row, and the rows, centred. Row 0 is zeros, for other words."""
        texts = [[word.text for word in question] for question in self.questions["train"]]
        words, vectors = self.cached(skip_gram, texts, seed)
        rows = {word: row for row, word in enumerate(words, 1)}
        return rows, np.pad(vectors - vectors.mean(0), ((1, 0), (0, 0)))


def skip_gram(texts: list[list[str]], seed: int) -> tuple[list[str], np.ndarray]:
    """The paper's section III-A1: hierarchical, with a window of five."""
    paper = {"vector_size": DIMENSIONS, "sg": 1, "hs": 1, "negative": 0, "window": 5}
    vectors = Word2Vec(texts, min_count=1, epochs=10, workers=1, seed=seed, **paper).wv
    return vectors.index_to_key, vectors.vectors
