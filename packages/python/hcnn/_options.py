"""The keywords of `fit` and `export`: the flags of `trainer fit` and `trainer export`.

`trainer fit --help` and `trainer export --help` describe each.
"""

from collections.abc import Sequence
from os import PathLike
from typing import Literal, TypedDict

StrPath = str | PathLike[str]


class FileLists(TypedDict, total=False):
    suggested: StrPath | Sequence[StrPath]
    synonyms: StrPath | Sequence[StrPath]
    tables: StrPath | Sequence[StrPath]
    unlabelled: StrPath | Sequence[StrPath]


class Files(FileLists, total=False):
    passages: StrPath
    dev: StrPath


class Reading(TypedDict, total=False):
    input_format: Literal["csv", "xlsx", "json", "fasttext", "qna", "rasa", "markdown"]
    encoding: str
    delimiter: str
    sheet: str
    question_column: str
    answer_column: str
    label_column: str
    name_column: str
    filtered_rows: Literal["keep", "drop"]
    no_header: bool
    fill_down: bool
    fold: str
    category: str
    decline: list[str]


class FitOptions(Files, Reading, total=False):
    """What `fit` takes besides the files of questions."""

    recipe: Literal["default", "paper"]
    seed: int
    base: StrPath
    teacher: StrPath
    vectors: StrPath
    architecture: Literal["hcnn-e", "hcnn", "cnn-2", "flat"]
    dimensions: int
    filters: int
    word_window: int
    sentence_window: int
    min_count: int
    epochs: int
    patience: int
    batch: int
    optimiser: Literal["sgd", "adam"]
    learning_rate: float
    dropout: float
    word_dropout: float
    alpha: float
    skip_gram_epochs: int
    skip_gram_window: int
    best_sentences: int
    negatives: Literal["first-stage", "random"]


class ExportOptions(TypedDict, total=False):
    """What `Checkpoint.export` takes."""

    max_size: int | str
    board: str
    weights: Literal["f32", "int8", "int4", "int2"]
    arithmetic: Literal["f32", "fixed"]
    labels_only: bool
    text: Literal["compressed", "plain"]
    threshold: float
    caution: Literal["low", "normal", "high"]
    choice_text: str
    decline_text: str
    content_version: str
    only: Literal["network", "index"]
