"""Usage: peers.py tf-idf|minilm SET_DIR < QUESTIONS, or peers.py size

Prints the label of the row that is nearest to each line, by the cosine. A row's vector is its
question's plus half its text's. `size` prints the bytes of MiniLM's file.
"""

import csv
import json
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from sklearn.feature_extraction.text import TfidfVectorizer
from tokenizers import Tokenizer

MINILM = "Xenova/all-MiniLM-L6-v2"
INT8 = "onnx/model_quantized.onnx"

# A label, a question and a text.
Row = tuple[str, str, str]
Embed = Callable[[str], np.ndarray]


def read_csv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def read_rows(folder: Path) -> list[Row]:
    """A question about the directory stands once for each of its entries."""
    if not (folder / "directory.csv").exists():
        lines = map(json.loads, (folder / "train.jsonl").read_bytes().splitlines())
        return [
            (own.get("label", own["answer"]), own["question"], own["answer"].replace("_", " "))
            for own in lines
        ]
    rows, entries = [], read_csv(folder / "directory.csv")
    for own in read_csv(folder / "questions.csv"):
        label, question = own["id"], own["question"]
        if "{directory}" not in question:
            rows.append((label, question, own["answer"]))
            continue
        for entry in entries:
            filled = question.replace("{directory}", entry["name"])
            rows.append((label, filled, entry.get("description", "")))
    return rows


def tf_idf(rows: list[Row]) -> Embed:
    # Runs of letters, which serve typos and languages without spaces.
    model = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    model.fit([f"{question} {text}" for _, question, text in rows])
    return lambda text: model.transform([text]).toarray()[0]


def minilm() -> Embed:
    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.padding = None
    encode = tokenizer.compile().encode
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(MINILM, INT8), options)

    def embed(text: str) -> np.ndarray:
        ids = np.array([encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
        return unit(session.run(None, inputs)[0][0].mean(axis=0))

    return embed


def unit(vector: np.ndarray) -> np.ndarray:
    return vector / max(np.linalg.norm(vector), 1e-9)


def main() -> None:
    if sys.argv[1] == "size":
        print(Path(hf_hub_download(MINILM, INT8)).stat().st_size)
        return
    rows = read_rows(Path(sys.argv[2]))
    embed = minilm() if sys.argv[1] == "minilm" else tf_idf(rows)
    vectors = np.array([unit(embed(question) + embed(text) / 2) for _, question, text in rows])
    for line in sys.stdin:
        print(rows[(vectors @ embed(line.strip())).argmax()][0])


if __name__ == "__main__":
    main()
