"""Prints the test accuracy of one of the paper's baselines, at the setting that is best on dev."""

import argparse
import sys
from pathlib import Path

from bags import bow_dt_lr, btw_lr
from cnn import cnn_1
from corpus import Corpus
from dt_rnn import dt_rnn

MODELS = {"BoW-DT-LR": bow_dt_lr, "BTW-LR": btw_lr, "DT-RNN": dt_rnn, "CNN-1": cnn_1}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", choices=MODELS)
    parser.add_argument("set", type=Path, help="a folder with train, dev and test.jsonl")
    parser.add_argument("seed", type=int)
    parser.add_argument("cache", type=Path, help="a folder for parses and word vectors")
    arguments = parser.parse_args()
    corpus = Corpus(arguments.set, arguments.cache)
    best_on_dev, on_test = -1.0, 0.0
    for setting, guess in MODELS[arguments.model](corpus, arguments.seed):
        on_dev = (guess("dev") == corpus.answers["dev"]).mean()
        print(f"{setting}: {on_dev:.1%} on dev", file=sys.stderr)
        if on_dev > best_on_dev:
            best_on_dev, on_test = on_dev, (guess("test") == corpus.answers["test"]).mean()
    print(on_test)


if __name__ == "__main__":
    main()
