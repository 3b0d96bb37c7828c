"""Cuts the benchmark sets from their public sources, into a folder for `cargo xtask bench`.

These are the very files that docs/benchmarks.md was measured on:
  clinc150, banking77, their few-shot sets, curekart and passages-who, which keep their sources'
  splits, and the chitchat sets.

These are cut by the same method and to about the same size, but by other random draws, so their
figures will differ somewhat:
  the quiz sets, the FAQ sets and passages-yahoo.

The kiosk sets and the FAQs' suggested.jsonl are model-written, and have no public source.
"""

import argparse
import csv
import html
import io
import json
import re
import subprocess
import sys
import tarfile
import tempfile
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, TypeVar

# Each source is a repository on GitHub, and a commit.
BANKING = "PolyAI-LDN/task-specific-datasets", "57ec275d8078af65b7731c2a98be812d844a6d6b"
BERT_FAQ = "ML-Recipes/BERT-FAQ", "3c184030c1819b462e29f665465ab4968657440e"
CHITCHAT = "microsoft/botframework-cli", "9fa25c6cef41cb8e3c6826c515034fe589f0fe5d"
CITY = "mahiya/japanese-text-embedding-benchmark", "0fc3562b94f9c9b51fb1aa5c7d5182ba17fcc9cb"
CLINC = "clinc/oos-eval", "828f8093932c8fe6ca7936c3d2e52903b1c523de"
EVALITA = "evalita2016/data", "dad1265a6543e94fecbb9f7cd6a30e8f133f4d5c"
FEEDBACK = "McGill-NLP/feedbackqa", "0e37bee3c27aaf9269bf9c2946be0426e07c64fe"
FEW_SHOT = "jianguoz/Few-Shot-Intent-Detection", "fa9553312b1dba54b1be0aae2d30b13171f898e5"
HINT3 = "hellohaptik/HINT3", "99965c892ea9a6801a87083d3861b0b04c91a4e7"
QUIZ = "qbreader/website", "74e974d4306e52f2e80d0d82a1a5f0d2ac249397"
VIRA_FAQ = "IBM/vira-dialog-system", "69f21cf103bd27844ccf2c90f7b10a46a5fc49eb"
VIRA_QUERIES = "IBM/vira-intent-classification", "6b369069d05cbf640d3fdd4e350895b61da64e7b"
YAHOO = "harvardnlp/DeepLatentNLP", "b89ff98088b2790f08b56515b6bbf5ce25451f63"

SEED = 7

T = TypeVar("T")
Source = tuple[str, str]
Row = dict[str, str | None]
Files = dict[str, list[Row]]  # By name, without ".jsonl".
Entries = dict[str, tuple[str, str]]  # An FAQ: each label's question and answer.


class Sources:
    """Reads from the repositories in `folder`. With `may_fetch`, it fetches those not there."""

    def __init__(self, folder: Path, may_fetch: bool) -> None:
        self.folder, self.may_fetch = folder, may_fetch

    def git(self, repository: str, *arguments: str) -> bytes:
        return subprocess.check_output(["git", "-C", self.folder / repository, *arguments])

    def read(self, source: Source, command: str, path: str) -> bytes:
        repository, commit = source
        if self.may_fetch and not (self.folder / repository).exists():
            (self.folder / repository).mkdir(parents=True)
            self.git(repository, "init", "--quiet", "--bare")
            url = f"https://github.com/{repository}"
            self.git(repository, "fetch", "--quiet", "--depth=1", url, commit)
        return self.git(repository, command, f"{commit}:{path}")

    def text(self, source: Source, path: str) -> str:
        return self.read(source, "show", path).decode("utf-8-sig").replace("\r\n", "\n")

    def lines(self, source: Source, path: str) -> list[str]:
        return self.text(source, path).rstrip("\n").split("\n")

    def table(self, source: Source, path: str, delimiter: str = ",") -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(self.text(source, path)), delimiter=delimiter))

    def json(self, source: Source, path: str) -> Any:  # noqa: ANN401
        return json.loads(self.text(source, path))


def row(question: str, answer: str | None) -> Row:
    return {"question": question, "answer": answer}


def passage(number: int, title: str, text: str) -> Row:
    return {"id": str(number), "title": title, "text": text}


def tidy(text: str) -> str:
    return " ".join(text.split())


def shuffled(items: Iterable[T], random: Random | None = None) -> list[T]:
    order = list(items)
    (random or Random(SEED)).shuffle(order)
    return order


def clinc(sources: Sources) -> Files:
    data = sources.json(CLINC, "data/data_full.json")
    splits = {"train": data["train"], "dev": data["val"] + data["oos_val"]}
    splits["test"] = data["test"] + data["oos_test"]
    return {
        name: [row(question, None if label == "oos" else label) for question, label in pairs]
        for name, pairs in splits.items()
    }


def banking(sources: Sources) -> Files:
    tables = {s: sources.table(BANKING, f"banking_data/{s}.csv") for s in ("train", "test")}
    return {s: [row(r["text"], r["category"]) for r in table] for s, table in tables.items()}


def few_shot(whole: Callable[[Sources], Files], name: str, shots: int, sources: Sources) -> Files:
    """The first `shots` of each answer's five questions, and the whole set's test file."""
    columns = [sources.lines(FEW_SHOT, f"Datasets/{name}/train_5/{f}") for f in ("seq.in", "label")]
    return {"train": at_most(shots, map(row, *columns)), "test": whole(sources)["test"]}


def at_most(count: int, rows: Iterable[Row]) -> list[Row]:
    """The first `count` rows of each answer."""
    groups = defaultdict(list)
    for each in rows:
        groups[each["answer"]].append(each)
    return [each for group in groups.values() for each in group[:count]]


def curekart(sources: Sources) -> Files:
    return {
        split: [
            row(r["sentence"], None if r["label"] == "NO_NODES_DETECTED" else r["label"])
            for r in sources.table(HINT3, f"dataset/v1/{split}/curekart_{split}.csv")
        ]
        for split in ("train", "test")
    }


def chitchat(language: str, sources: Sources) -> Files:
    """Up to 20 of each answer's questions to train on, and up to 20 more to test."""
    path = f"packages/qnamaker/docs/qnaFormat/{language}/qna_chitchat_professional.qna"
    text = sources.text(CHITCHAT, path)
    files: Files = {"train": [], "test": []}
    random = Random(SEED)
    for listed, answer in re.findall(r"(# \? .*?)\*\*Filters.*?markdown(.*?)```", text, re.S):
        questions = set(map(tidy, re.findall(r"^(?:# \?|-) (.*)", listed, re.M)))
        rows = [row(question, answer.strip()) for question in shuffled(sorted(questions), random)]
        files["train"] += rows[:20]
        files["test"] += rows[20:40]
    return files


def quiz(category: str, answers: int, dev: int, test: int, sources: Sources) -> Files:
    """The tossups of the commonest answers. Each answer keeps two to train on."""
    names: dict[str, str] = {}  # By question.
    with tarfile.open(fileobj=io.BytesIO(sources.read(QUIZ, "archive", "packets"))) as packets:
        for member in packets:
            if member.name.endswith(".json") and (packet := packets.extractfile(member)):
                for tossup in json.load(packet).get("tossups", []):
                    if tossup.get("category") == category and "answer" in tossup:
                        names.setdefault(tidy(tossup["question"]), answer_name(tossup["answer"]))
    groups = defaultdict(list)
    for question, name in names.items():
        if question and (key := answer_key(name)):
            groups[key].append(question)
    kept, rest, random = [], [], Random(SEED)
    for questions in sorted(groups.values(), key=len, reverse=True)[:answers]:
        [(name, _)] = Counter(names[question] for question in questions).most_common(1)
        rows = [row(question, name) for question in shuffled(questions, random)]
        kept += rows[:2]
        rest += rows[2:]
    random.shuffle(rest)
    train = shuffled(kept + rest[dev + test :], random)
    return {"train": train, "dev": rest[:dev], "test": rest[dev : dev + test]}


def answer_name(line: str) -> str:
    """An answer line without its alternatives, its notes and its author's initials."""
    line = re.sub(r"\([^()]*\)|\[[^][]*\]", "", html.unescape(line))
    return tidy(re.split(r"[(\[<;]", line)[0]).strip('"“” ')


def answer_key(name: str) -> str:
    """What the spellings of one answer share."""
    return re.sub(r"^the |[^a-z0-9]", "", unicodedata.normalize("NFKD", name.lower()))


def faq(entries: Entries, queries: list[Row]) -> Files:
    """One question an answer to train on. Two fifths of the queries tune, and the rest test."""
    train: list[Row] = [
        {"question": tidy(question), "label": label, "answer": answer}
        for label, (question, answer) in entries.items()
    ]
    order, cut = shuffled(queries), len(queries) * 2 // 5
    return {"train": train, "tune": order[:cut], "test": order[cut:]}


def with_far(queries: list[Row], sources: Sources) -> list[Row]:
    """Adds one of clinc150's out-of-scope questions for every five queries."""
    far = shuffled(each for each in clinc(sources)["test"] if each["answer"] is None)
    return queries + [each | {"kind": "far"} for each in far[: len(queries) // 5]]


def unambiguous(judgements: Iterable[tuple[str, str]]) -> list[Row]:
    """The queries that are matched with only one label, each once."""
    labels = defaultdict(set)
    for query, label in judgements:
        labels[tidy(query)].add(label)
    return [row(query, *found) for query, found in labels.items() if len(found) == 1]


def stack(sources: Sources) -> Files:
    """A fifth of the entries are withheld, so that their queries are near ones."""
    pairs = sources.json(BERT_FAQ, "data/StackFAQ/stackExchange-FAQ.json")["root"]["qapair"]
    withheld = shuffled(range(len(pairs)))[: len(pairs) // 5]
    entries, queries = {}, []
    for number, pair in enumerate(pairs):
        asked = [tidy(query) for query in pair["rephr"] if query and query != "*"]
        if number in withheld:
            queries += [row(query, None) | {"kind": "near"} for query in asked]
            continue
        answer = tidy(pair["answer"] if isinstance(pair["answer"], str) else pair["answer"][0])
        if len(answer) > 600:
            answer = answer[:600].rsplit(" ", 1)[0]
        entries[f"s{number}"] = pair["question"], answer
        queries += [row(query, f"s{number}") for query in asked]
    return faq(entries, with_far(queries, sources))


def covid(sources: Sources) -> Files:
    """Up to 25 queries an answer, since three answers would otherwise have two fifths of them."""
    pairs = sources.json(BERT_FAQ, "data/CovidFAQ/query_answer_pairs.json")
    labels: dict[str, str] = {}
    entries = {}
    for pair in pairs:
        if pair["query_type"] == "faq" and pair["answer"] not in labels:
            label = labels[pair["answer"]] = f"c{len(labels)}"
            entries[label] = pair["question"], tidy(re.sub(r"\[\[.*?\]\]", "", pair["answer"]))
    asked = [(p["question"], labels[p["answer"]]) for p in pairs if p["query_type"] != "faq"]
    return faq(entries, with_far(at_most(25, shuffled(unambiguous(asked))), sources))


def vira(sources: Sources) -> Files:
    """The intents that have a response, and the validation queries that do not repeat an intent."""
    responses = sources.table(VIRA_FAQ, "resources/response_db/response_db_en.csv")
    responses.sort(key=lambda response: response["response_type"] != "Factual")
    answers = {r["user_kp"].strip(): r["system_response"] for r in reversed(responses)}
    labels: dict[str, str] = {}
    entries = {}
    for form in sources.table(VIRA_FAQ, "resources/response_db/kps_to_qform_en.csv"):
        if (intent := form["user_kp"].strip()) in answers:
            label = labels[intent] = f"v{len(labels)}"
            entries[label] = form["q_form"], tidy(re.sub(r"<[^>]*>", "", answers[intent]))
    own = {tidy(question).lower() for question, _ in entries.values()}
    queries = unambiguous(
        (r["sentence"], labels[r["label"].strip()])
        for r in sources.table(VIRA_QUERIES, "intent_dataset/validation.csv")
        if r["label"].strip() in labels and tidy(r["sentence"]).lower() not in own
    )
    return faq(entries, with_far(queries, sources))


def part_of_faq(entries: Entries, queries: list[Row], size: int) -> Files:
    """`size` entries at random, those that a query asks for first, and their queries."""
    asked = {query["answer"] for query in queries}
    kept = sorted(shuffled(entries), key=lambda label: label not in asked)[:size]
    queries = [query for query in queries if query["answer"] in kept]
    return faq({label: entries[label] for label in sorted(kept)}, queries)


def water(sources: Sources) -> Files:
    table = sources.table(EVALITA, "qa4faq/qa4faq_dev_v3/faqs_uft8_QA.csv", ";")
    entries = {f"w{r['id']}": (r["question"], tidy(r["answer"])[:600]) for r in table}
    texts = dict(line.split("\t", 1) for line in sources.lines(EVALITA, "qa4faq/qa4faq_question"))
    judged = map(str.split, sources.lines(EVALITA, "qa4faq/qa4faq_qrel"))
    return part_of_faq(entries, unambiguous((texts[q], f"w{entry}") for q, entry in judged), 200)


def city(sources: Sources) -> Files:
    """Only the top grade, 2, counts as a match."""
    entries = {}
    for number, text in sources.json(CITY, "dataset/corpus.json").items():
        question, answer = text.removeprefix("Question: ").split("\nAnswer: ", 1)
        entries[f"a{number}"] = question, tidy(answer)[:200]
    texts = sources.json(CITY, "dataset/queries.json")
    queries = unambiguous(
        (texts[query], f"a{entry}")
        for query, grades in sources.json(CITY, "dataset/qrels.json").items()
        for entry, grade in grades.items()
        if grade == 2
    )
    return part_of_faq(entries, queries, 250)


def who(sources: Sources) -> Files:
    files: Files = {}
    for name, theirs in ("train", "train"), ("dev", "valid"), ("test", "test"):
        data = sources.json(FEEDBACK, f"experiments/feedbackQA_data/WHO/{theirs}.json")
        files[name] = [row(e["question"], str(e["passage_id"])) for e in data["examples"]]
    files["passages"] = []
    for each in data["passages"]:  # Every split lists them all.
        page = each["reference"]
        title = " / ".join([page["page_title"], *page["section_headers"]])
        files["passages"].append(passage(each["passage_id"], title, page["section_content"]))
    return files


def yahoo(sources: Sources) -> Files:
    """A line is a post and its answer. The first "?" ends the question, and the last the post."""
    answers: dict[str, str] = {}
    for name in "test", "val":
        for line in sources.lines(YAHOO, f"data/yahoo/{name}.txt"):
            parts = tidy(line.replace("_UNK", "")).split(" ? ")
            question, answer = f"{parts[0]} ?", parts[-1].strip(" .,!?()")
            if len(parts) > 1 and 5 <= len(question.split()) <= 41 and len(answer.split()) >= 4:
                answers.setdefault(question, answer)
    order = shuffled(answers)[:16_898]
    rows = [row(question, str(number)) for number, question in enumerate(order)]
    texts = [passage(number, "", answers[question]) for number, question in enumerate(order)]
    return {"test": rows[:3000], "dev": rows[3000:4000], "train": rows[4000:], "passages": texts}


SETS: dict[str, Callable[[Sources], Files]] = {
    "quiz-history": partial(quiz, "History", 409, 228, 636),
    "quiz-literature": partial(quiz, "Literature", 445, 376, 979),
    "clinc150": clinc,
    "clinc150-5shot": partial(few_shot, clinc, "CLINC150", 5),
    "clinc150-1shot": partial(few_shot, clinc, "CLINC150", 1),
    "banking77": banking,
    "banking77-5shot": partial(few_shot, banking, "BANKING77", 5),
    "curekart": curekart,
    "chitchat-de": partial(chitchat, "german"),
    "chitchat-zh": partial(chitchat, "chinese_simplified"),
    "faq-stack": stack,
    "faq-covid": covid,
    "faq-vira": vira,
    "faq-water-it": water,
    "faq-city-ja": city,
    "passages-who": who,
    "passages-yahoo": yahoo,
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("destination", type=Path, help="gets a folder for each set")
    parser.add_argument("sets", nargs="*", help=f"all by default: {', '.join(SETS)}")
    parser.add_argument("--clones", type=Path, help="read CLONES/OWNER/NAME, and fetch nothing")
    arguments = parser.parse_intermixed_args()
    if unknown := [name for name in arguments.sets if name not in SETS]:
        parser.error(f"there is no set called {unknown[0]}; --help lists them")
    with tempfile.TemporaryDirectory() as scratch:
        sources = Sources(arguments.clones or Path(scratch), may_fetch=not arguments.clones)
        for name in arguments.sets or SETS:
            files, folder = SETS[name](sources), arguments.destination / name
            folder.mkdir(parents=True, exist_ok=True)
            for split, rows in files.items():
                lines = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in rows)
                (folder / f"{split}.jsonl").write_bytes(lines.encode())
            print(f"{name}:", ", ".join(f"{len(rows)} {split}" for split, rows in files.items()))


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
