"""Fitting and exporting."""

from __future__ import annotations

import json
import logging
import os
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

from . import _native
from ._model import Model
from ._options import ExportOptions, FileLists, Files, FitOptions, Reading, StrPath

if TYPE_CHECKING:
    from typing_extensions import Unpack

Progress = Callable[[str, int, int], object]


class _Listener:
    def __init__(self, progress: Progress | None) -> None:
        self._progress = progress

    def tell(self, is_warning: bool, message: str) -> None:
        logging.getLogger("hcnn").log(logging.WARNING if is_warning else logging.INFO, message)

    def progress(self, task: str, done: int, total: int) -> None:
        if self._progress:
            self._progress(task, done, total)


def _check_names(function: str, given: Collection[str], known: Collection[str]) -> None:
    for name in given:
        if name not in known:
            raise TypeError(f"{function}() has no option {name!r}; choose from {', '.join(known)}")


def _as_json(settings: dict[str, Any]) -> str:
    return json.dumps(settings, default=os.fspath, allow_nan=False)


def fit(
    *data: StrPath, progress: Progress | None = None, **options: Unpack[FitOptions]
) -> Checkpoint:
    """Learns from files of questions and answers, as `trainer fit` does.

    With neither `data` nor `passages`, the current folder's trainer.toml names the files, and gives
    the options that are not given here or to `export`. `progress` hears a task's name, its parts
    done and their total. Notes and warnings go to the logger "hcnn".
    """
    _check_names("fit", options, FitOptions.__annotations__)
    has_file = not data and options.get("passages") is None
    project: dict[str, Any] = json.loads(_native.project()) if has_file else {"data": data}
    for name, value in options.items():
        if name in FileLists.__annotations__ and isinstance(value, str | os.PathLike):
            project[name] = [value]
        elif name in Files.__annotations__:
            project[name] = value
        else:
            table = "read" if name in Reading.__annotations__ else "fit"
            project.setdefault(table, {})[name.replace("_", "-")] = value
    if not project.get("data") and not project.get("passages"):
        raise _native.Error("name a file of questions, or run `trainer init` to start one")
    fitted = _native.Checkpoint.fit(_as_json(project), has_file, _Listener(progress))
    return Checkpoint(fitted, project.get("export", {}))


class Checkpoint:
    """What a fit learnt. `fit` and `Checkpoint.load` make one."""

    def __init__(self, fitted: _native.Checkpoint, export: dict[str, Any]) -> None:
        self._fitted = fitted
        self._export = export

    @classmethod
    def load(cls, path: StrPath) -> Checkpoint:
        """Reads what `save` or `trainer fit` wrote."""
        return cls(_native.Checkpoint.load(path), {})

    def save(self, path: StrPath) -> None:
        """Replaces the file, all at once. `trainer export` can go on from it."""
        self._fitted.save(path)

    def export(
        self, *, progress: Progress | None = None, **options: Unpack[ExportOptions]
    ) -> Model:
        """Makes the model that a device runs, as `trainer export` does."""
        _check_names("export", options, ExportOptions.__annotations__)
        given = {name.replace("_", "-"): value for name, value in options.items()}
        return Model(self._fitted.export(_as_json(self._export | given), _Listener(progress)))
