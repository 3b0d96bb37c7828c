"""Answers typed questions offline, exactly as a device does, and makes the models that do.

>>> model = hcnn.fit("questions.csv").export(max_size="96KiB")
>>> model.ask("when do you open?").text
"""

from ._model import Choice, Conversation, Guess, Model, Reply
from ._native import VERSION, Error
from ._options import ExportOptions, FitOptions
from ._training import Checkpoint, fit

__version__ = VERSION

__all__ = [
    "Checkpoint",
    "Choice",
    "Conversation",
    "Error",
    "ExportOptions",
    "FitOptions",
    "Guess",
    "Model",
    "Reply",
    "fit",
]
