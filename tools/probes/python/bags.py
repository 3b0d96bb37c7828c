"""BoW-DT-LR and BTW-LR: logistic regression on what a question's words and pairs of words give."""

from collections.abc import Callable
from itertools import groupby, pairwise

import bitermplus
import numpy as np
from sklearn.decomposition import KernelPCA
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize

from corpus import Corpus, Fits, Question

TOPICS = 400
SWEEPS = 30


def regressions(corpus: Corpus, features: Callable[[str], np.ndarray]) -> Fits:
    """Logistic regression on each split's features, from a strong penalty to a weak one."""
    points = {split: features(split).astype(np.float32) for split in corpus.questions}
    # Otherwise the answers with most questions win too often, which costs ten points on dev.
    even = {"fit_intercept": False, "class_weight": "balanced"}
    model = LogisticRegression(warm_start=True, tol=1e-5, max_iter=300, **even)
    for c in (1, 10, 100):
        model.set_params(C=c).fit(points["train"], corpus.answers["train"])
        yield f"C {c}", lambda split: model.predict(points[split])


def terms(question: Question) -> list[str]:
    words = [word.text for word in question]
    arcs = [f"{word.relation}({words[word.head]}, {word.text})" for word in question]
    return words + [" ".join(pair) for pair in pairwise(words)] + arcs


def bow_dt_lr(corpus: Corpus, _seed: int) -> Fits:
    # The best weights lie in the span of the training questions, so a basis of that loses nothing
    # and has a hundredth of the columns.
    tf_idf = TfidfVectorizer(analyzer=terms, sublinear_tf=True, dtype=np.float32)
    basis = make_pipeline(tf_idf, KernelPCA(kernel="linear")).fit(corpus.questions["train"])
    return regressions(corpus, lambda split: basis.transform(corpus.questions[split]))


def btw_lr(corpus: Corpus, seed: int) -> Fits:
    """Yan et al. 2013. A biterm is two content words of one sentence."""
    counter = CountVectorizer(analyzer=lambda q: [w.text for w in q if w.is_content], min_df=2)
    counts = counter.fit_transform(corpus.questions["train"])
    known = counter.vocabulary_

    def sentences(question: Question) -> list[np.ndarray]:
        groups = groupby(question, lambda word: word.sentence)
        return [np.int32([known[w.text] for w in words if w.text in known]) for _, words in groups]

    train = [sentence for q in corpus.questions["train"] for sentence in sentences(q)]
    words = counter.get_feature_names_out()
    model = bitermplus.BTM(counts, words, T=TOPICS, alpha=50 / TOPICS, beta=0.01, seed=seed)
    model.fit(bitermplus.get_biterms(train, as_array=True), iterations=SWEEPS, verbose=False)

    def topics(split: str) -> np.ndarray:
        questions = [np.concatenate(sentences(q)) for q in corpus.questions[split]]
        return normalize(np.sqrt(model.transform(questions, verbose=False)))

    return regressions(corpus, topics)
