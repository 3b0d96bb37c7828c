"""The installed wheel, against the trainer that TRAINER names. `cargo xtask test` runs this."""

import dataclasses
import json
import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

import hcnn

ROOT = Path(__file__).parents[3]
STORED = ROOT / "trainer/tests/stored"
INSTALLED = Path(sys.executable).with_name("trainer")
LINES = [
    "¿Dónde está Hacienda?",
    "where is the tax ofice",
    "when is it open",
    "certificate",
    "2",
    "parking permit",
    "how much does it cost",
    "call",
    "<b>quantum</b> \0 厕所 🍽",
    "toilets " * 500,
]


def run(*command: str | Path, typed: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=typed, capture_output=True, encoding="utf-8", check=False)


def trainer(*arguments: str | Path, typed: str = "") -> str:
    done = run(os.environ["TRAINER"], *arguments, typed=typed)
    assert done.returncode == 0, done.stderr
    return done.stdout


def asked(model: str | Path, lines: list[str], *flags: str) -> list[Any]:
    replies = trainer("ask", model, "--json", *flags, typed="\n".join(lines))
    return [{"sentence": None} | json.loads(line) for line in replies.splitlines()]


def fields(replies: list[hcnn.Reply]) -> list[Any]:
    return [dataclasses.asdict(reply) for reply in replies]


PROJECT = Path(tempfile.mkdtemp())


def setUpModule() -> None:
    unittest.addModuleCleanup(shutil.rmtree, PROJECT)
    before = Path.cwd()
    os.chdir(PROJECT)
    trainer("init", "--conversations")
    with Path("trainer.toml").open("a") as settings:
        settings.write('content-version = "spring"\n')
    trainer("fit")
    trainer("export")
    os.chdir(before)


class TownHall(unittest.TestCase):
    """Runs in a project that the trainer has fitted and exported."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory(suffix=" café")
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(folder.name)
        shutil.copytree(PROJECT, ".", dirs_exist_ok=True)
        self.model = hcnn.Model.load("model.hcnn")


class Asking(TownHall):
    def test_it_is_the_installed_package(self) -> None:
        self.assertTrue(Path(hcnn.__file__).is_relative_to(sys.prefix))
        self.assertEqual(trainer("--version"), f"trainer {hcnn.__version__}\n")
        self.assertEqual(
            (self.model.content_version, self.model.languages), ("spring", ["en", "es"])
        )

    def test_every_kind_of_model_replies_as_ask_does_from_many_threads(self) -> None:
        lines = LINES + (STORED / "questions.txt").read_text("utf-8").split("\n")[:-1]
        for path in [Path("model.hcnn"), *STORED.glob("*.hcnn")]:
            model = pickle.loads(pickle.dumps(hcnn.Model.load(path)))
            with self.subTest(path.name), ThreadPoolExecutor(4) as threads:
                self.assertEqual(fields(list(threads.map(model.ask, lines))), asked(path, lines))

    def test_two_conversations_at_once_each_follow_ask(self) -> None:
        one, other = self.model.conversation(), self.model.conversation(language="es")
        replies = [(one.ask(line), other.ask(line)) for line in LINES]
        for visitor, flags in enumerate([[], ["--language=es"]]):
            expected = asked("model.hcnn", LINES, "--conversation", *flags)
            self.assertEqual(fields([both[visitor] for both in replies]), expected)

    def test_a_time_gives_opening_hours(self) -> None:
        question, zone = "when is the tax office open", timezone(timedelta(hours=13))
        now = datetime(2027, 3, 12, 10, tzinfo=zone)
        expected = asked("model.hcnn", [question], "--now=2027-03-12T10:00")
        self.assertEqual(fields([self.model.ask(question, now=now)]), expected)
        visitor = self.model.conversation()
        later, reset = now.replace(hour=15), now.replace(year=1970)
        for time, is_open in [(now, True), (None, None), (later, False), (reset, None)]:
            visitor.set_time(time)
            self.assertIs(visitor.give(expected[0]["answer"], "tax").open, is_open)
        self.assertRaises(TypeError, visitor.set_time, "2027-03-12T10:00")

    def test_buttons_give_answers_and_a_reset_forgets_them(self) -> None:
        visitor = self.model.conversation()
        self.assertEqual(visitor.give("certificate").choices[1].answer, "marriage")
        for place in (-1, 3):
            self.assertRaises(IndexError, visitor.pick, place)
        self.assertEqual(visitor.pick(1).answer, "marriage")
        self.assertIn("555-0101", visitor.give("phone", "tax").text)
        self.assertRaises(LookupError, visitor.give, "phone")
        visitor.give("certificate")
        visitor.reset()
        self.assertRaises(IndexError, visitor.pick, 0)

    def test_bad_input_names_the_cause(self) -> None:
        self.assertRaises(FileNotFoundError, hcnn.Model.load, "none.hcnn")
        self.assertRaisesRegex(hcnn.Error, "model.ckpt: .*export", hcnn.Model.load, "model.ckpt")
        self.assertRaises(hcnn.Error, hcnn.Model, bytes(self.model)[:-9])
        self.assertRaisesRegex(hcnn.Error, "choose from", self.model.ask, "wifi", language="xx")
        self.assertRaises(TypeError, self.model.ask, None)
        self.assertEqual(self.model.ask("is there wifi \ud83d").answer, "wifi")


class Training(TownHall):
    def test_a_project_gives_the_trainers_bytes(self) -> None:
        checkpoint = hcnn.fit()
        self.assertEqual(bytes(checkpoint.export()), bytes(self.model))
        checkpoint.save("own.ckpt")
        self.assertEqual(Path("own.ckpt").read_bytes(), Path("model.ckpt").read_bytes())

    def test_keywords_are_the_flags(self) -> None:
        trainer("fit", "questions.csv", "--table=directory.csv", "--seed=2", "--decline=toil*")
        trainer("export", "model.ckpt", "--max-size=24KiB", "--caution=high", "-o", "model.c")
        expected = [Path(name).read_text() for name in ("model.c", "model.h")]
        own = hcnn.fit(Path("questions.csv"), tables="directory.csv", seed=2, decline=["toil*"])
        for checkpoint in (own, hcnn.Checkpoint.load("model.ckpt")):
            folder = Path(tempfile.mkdtemp(dir="."))
            checkpoint.export(max_size="24KiB", caution="high").save(folder / "model.c")
            self.assertEqual([path.read_text() for path in sorted(folder.iterdir())], expected)

    def test_every_flag_has_a_typed_keyword(self) -> None:
        # Those that concern the command's files, or undo trainer.toml, which False does here.
        left_out = {"help", "output", "format", "header", "firmware", "allow_stale"}
        left_out |= {"no_fill_down", "no_labels_only"}
        for verb, keywords in [("fit", hcnn.FitOptions), ("export", hcnn.ExportOptions)]:
            flags = re.findall(r"^  (?:-., |    )--([\w-]+)", trainer(verb, "--help"), re.MULTILINE)
            names = {"tables" if flag == "table" else flag.replace("-", "_") for flag in flags}
            self.assertEqual(names - left_out, set(keywords.__annotations__))

    def test_passages_answer(self) -> None:
        model = hcnn.fit(passages=ROOT / "tests/data/bike-manual.md").export()
        self.assertIn("batter", model.ask("how do I charge the battery").text)
        sentence = model.ask("how long does a full charge take").sentence
        self.assertEqual(" ".join(sentence.split()), "A full charge takes four and a half hours.")

    def test_a_checkpoint_saved_elsewhere_still_knows_its_sources(self) -> None:
        Path("out").mkdir()
        hcnn.fit().save("out/model.ckpt")
        export = (os.environ["TRAINER"], "export", "out/model.ckpt")
        self.assertNotIn("warning", run(*export).stderr)
        Path("directory.csv").write_text("name\nOther\n")
        self.assertIn("directory.csv has changed", run(*export).stderr)

    def test_bad_input_names_the_cause(self) -> None:
        self.assertRaisesRegex(TypeError, "no option 'sead'.* seed", hcnn.fit, sead=2)
        self.assertRaisesRegex(hcnn.Error, "cannot read none.csv", hcnn.fit, "none.csv")
        self.assertRaisesRegex(hcnn.Error, "epochs must be", hcnn.fit, epochs=0)
        checkpoint = hcnn.Checkpoint.load("model.ckpt")
        self.assertRaisesRegex(hcnn.Error, "`low`", checkpoint.export, caution="some")
        self.assertRaisesRegex(hcnn.Error, "--format uf2", self.model.save, "model.uf2")
        Path("trainer.toml").unlink()
        self.assertRaisesRegex(hcnn.Error, "name a file", hcnn.fit)

    def test_notes_are_logged(self) -> None:
        Path("q.csv").write_text("question,answer\nopen when,Nine.\nopen when,Nine.\ncafe,Up.\n")
        with self.assertLogs("hcnn", "INFO"):
            hcnn.fit("q.csv")

    def test_an_interrupt_stops_a_fit_that_would_take_hours(self) -> None:
        def interrupt(_task: str, _done: int, _total: int) -> None:
            signal.raise_signal(signal.SIGINT)

        # A job in the background starts with the signal ignored.
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, before)
        with self.assertRaises(KeyboardInterrupt):
            hcnn.fit(progress=interrupt, dimensions=512, epochs=100_000, patience=100_000)


class Programs(TownHall):
    def test_the_command_goes_from_init_to_an_answer(self) -> None:
        Path("new").mkdir()
        os.chdir("new")
        for step in (["init", "--conversations"], ["fit"], ["export", "--content-version=spring"]):
            self.assertEqual(run(INSTALLED, *step).returncode, 0)
        self.assertEqual(Path("model.hcnn").read_bytes(), bytes(self.model))
        for command in ([INSTALLED], [sys.executable, "-m", "hcnn"]):
            done = run(*command, "ask", "model.hcnn", LINES[0])
            self.assertEqual(done.stdout, trainer("ask", "model.hcnn", LINES[0]))

    def test_the_command_keeps_its_exit_statuses(self) -> None:
        for arguments, status in [(["ask", "none"], 1), (["fit", "--epochs=0"], 2), (["no"], 2)]:
            self.assertEqual(run(INSTALLED, *arguments).returncode, status)

    def test_ctrl_c_ends_the_command(self) -> None:
        command = [INSTALLED, "ask", "model.hcnn"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as asking:
            assert asking.stdin and asking.stdout
            asking.stdin.write(b"wifi\n")
            asking.stdin.flush()
            asking.stdout.readline()
            asking.send_signal(signal.SIGINT)
            self.assertEqual(asking.wait(60), -signal.SIGINT)

    def test_the_example_converses(self) -> None:
        typed = "I need a copy of a certificate\n2\n"
        example = ROOT / "packages/python/examples/kiosk.py"
        done = run(sys.executable, example, "questions.csv", "directory.csv", typed=typed)
        self.assertEqual(done.stdout, trainer("ask", "model.hcnn", "--conversation", typed=typed))
