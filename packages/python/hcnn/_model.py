"""Asking a model."""

from __future__ import annotations

import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from . import _native
from ._options import StrPath


@dataclass(frozen=True)
class Guess:
    """One of the best guesses, whether or not it was given."""

    answer: str
    probability: float


@dataclass(frozen=True)
class Choice:
    """An answer that the visitor may pick."""

    answer: str
    row: str | None
    question: str
    """What to show on its button."""


@dataclass(frozen=True)
class Reply:
    """The fields of `trainer ask --json`."""

    answer: str | None
    """The answer's label, or None when the model offers choices or declines."""
    text: str
    """What to show the visitor, above any choices."""
    confidence: float
    top: list[Guess]
    """The three best guesses for a question's words. A reply to a button has none."""
    row: str | None
    """The table's row that the answer is about."""
    language: str
    choices: list[Choice]
    """What is offered in place of an answer, or else a second question and the follow-ups."""
    sentence: str | None = None
    """The part of a passage's text that answers best, if one stands out."""
    understood: str | None = None
    """The answer's own question. Show it, so that a visitor sees when it is not theirs."""
    open: bool | None = None
    """Whether the place is open when asked about, or else now; None without hours or a time."""


def _reply(line: bytes) -> Reply:
    fields = json.loads(line)
    fields["top"] = [Guess(**guess) for guess in fields["top"]]
    fields["choices"] = [Choice(**choice) for choice in fields["choices"]]
    return Reply(**fields)


class Model:
    """What `trainer export` writes. It never changes, so threads may share it."""

    def __init__(self, blob: bytes) -> None:
        """Checks a model's bytes, and raises `Error` if they are damaged."""
        self._native = _native.Model(blob)

    @classmethod
    def load(cls, path: StrPath) -> Model:
        """Reads a model's file."""
        try:
            return cls(Path(path).read_bytes())
        except _native.Error as error:
            raise _native.Error(f"{path}: {error}") from None

    def ask(
        self, question: str, *, language: str | None = None, now: datetime | None = None
    ) -> Reply:
        """Replies to a question that stands alone, in its own language unless one is given."""
        visitor = self.conversation(language=language)
        visitor.set_time(now)
        return visitor.ask(question)

    def conversation(self, *, language: str | None = None) -> Conversation:
        """Starts one visitor's conversation."""
        return Conversation(self, language=language)

    def save(self, path: StrPath) -> None:
        """Replaces the file, all at once. A name in .c or .h gives a C array and its header."""
        suffix = Path(path).suffix.lower()
        if suffix == ".uf2":
            raise _native.Error("a UF2 file is made for a board; use `trainer export --format uf2`")
        if suffix in (".c", ".h"):
            self._native.save_as_c(path)
        else:
            self._native.save(path)

    @property
    def content_version(self) -> str:
        """The owner's name for this version, or else a checksum of the content."""
        return self._native.content_version()

    @property
    def answer_count(self) -> int:
        """How many answers or passages it chooses among."""
        return self._native.answer_count()

    @property
    def languages(self) -> list[str]:
        """The codes of its languages, the sheet's own first."""
        return self._native.languages()

    def __bytes__(self) -> bytes:
        return self._native.blob()

    def __reduce__(self) -> tuple[type[Model], tuple[bytes]]:
        return type(self), (bytes(self),)

    def __repr__(self) -> str:
        return f"<hcnn.Model {self.content_version!r}, {self.answer_count} answers>"


class Conversation:
    """One visitor's questions, each of which follows on from the last. Use it in one thread."""

    def __init__(self, model: Model, *, language: str | None = None) -> None:
        self._visit = model._native.visit(language)

    def ask(self, question: str) -> Reply:
        """Replies to a question. A number, from "1", picks one of the last reply's choices."""
        # Text from a terminal or a form can hold half of a character, which core takes as noise.
        return _reply(self._visit.ask(str.encode(question, errors="surrogatepass")))

    def pick(self, place: int) -> Reply:
        """Replies to the last reply's choice at `place`, from 0."""
        line = self._visit.pick(place) if place >= 0 else None
        if line is None:
            raise IndexError(f"the last reply has no choice at {place}")
        return _reply(line)

    def give(self, answer: str, row: str | None = None) -> Reply:
        """Gives an answer by its label, as a button does. One that uses a table needs a row."""
        line = self._visit.give(answer, row)
        if line is None:
            raise LookupError(f"the model has no answer {answer!r} with the row {row!r}")
        return _reply(line)

    def set_time(self, now: datetime | None) -> None:
        """Sets the time for opening hours and dated answers. Call it before each question.

        It is taken as it reads on the wall, whatever its zone. With None, or a time before the
        model was built, every answer exists and is its plain text.
        """
        self._visit.set_time("" if now is None else datetime.isoformat(now)[:16])

    def reset(self) -> None:
        """Forgets the visitor, but keeps the time, and a language that was given."""
        self._visit.reset()
