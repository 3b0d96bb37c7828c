"""`parse_trees.py FILE.jsonl...`: a dependency parse of each distinct question, text and title.

Prints lines of `{"text": ..., "words": [[start, end, head], ...]}`. Offsets count UTF-8 bytes. A
head is a position in `words`, and a root is its own head.
"""

import json
import sys
from itertools import accumulate
from pathlib import Path

import spacy


def main(files: list[str]) -> None:
    lines = (line for file in files for line in Path(file).read_bytes().splitlines())
    rows = (json.loads(line) for line in lines if line.strip())
    fields = ("question", "text", "title")
    texts = dict.fromkeys(row[f] for row in rows for f in fields if row.get(f) is not None)
    parser = spacy.load("en_core_web_sm", enable=["tok2vec", "parser"])
    for text, tree in zip(texts, parser.pipe(texts, batch_size=32), strict=True):
        offsets = [0, *accumulate(len(character.encode()) for character in text)]
        words = [[offsets[w.idx], offsets[w.idx + len(w)], w.head.i] for w in tree]
        print(json.dumps({"text": text, "words": words}))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1:])
