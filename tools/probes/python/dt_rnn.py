"""DT-RNN: the dependency-tree recursive network of Iyyer et al. 2014 (QANTA)."""

import re

import numpy as np
import torch
from torch.nn import Parameter
from torch.nn.functional import embedding, normalize

from bags import regressions
from corpus import DIMENSIONS, Corpus, Fits, Question

EPOCHS = 12
BATCH = 32
RATE = 0.05
WRONG_ANSWERS = 100


class Network:
    def __init__(self, corpus: Corpus, seed: int) -> None:
        self.rows, start = corpus.vectors(seed)
        relations = sorted({word.relation for q in corpus.questions["train"] for word in q})
        self.relations = {name: n for n, name in enumerate(relations, 1)}
        self.words = Parameter(normalize(torch.tensor(start)))
        # An answer starts as the sum of its words.
        names = [re.findall(r"\w+", label.lower()) for label in corpus.labels]
        sums = [self.words.data[[self.rows.get(w, 0) for w in name]].sum(0) for name in names]
        self.answers = Parameter(
            normalize(torch.stack(sums) + 0.01 * torch.randn(len(sums), DIMENSIONS))
        )
        self.w_v = Parameter(torch.eye(DIMENSIONS))
        self.w_r = Parameter(0.5 * torch.eye(DIMENSIONS).repeat(len(relations) + 1, 1, 1))
        self.b = Parameter(torch.zeros(DIMENSIONS))

    def table(self, question: Question) -> torch.Tensor:
        """For each word: its row, relation, depth and distance to its head."""
        return torch.tensor(
            [
                (self.rows.get(w.text, 0), self.relations.get(w.relation, 0), w.depth, w.head - n)
                for n, w in enumerate(question)
            ]
        )

    def nodes(self, tables: list[torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
        """Each word's x, and its h = f(W_v x + b + the sum of W_r h over its children)."""
        rows, relations, depths, to_head = torch.cat(tables).T
        # All the nodes of one depth go together, and those of one relation share a product.
        order = (depths * len(self.w_r) + relations).argsort()
        place, sizes = order.argsort(), depths.bincount().tolist()
        levels, w_r = order.split(sizes), self.w_r.unbind()
        x = embedding(rows, self.words, sparse=True)
        sums = list((x.index_select(0, order) @ self.w_v + self.b).split(sizes))
        hidden = []
        for depth, level in reversed(list(enumerate(levels))):
            hidden.append(normalize(sums[depth].tanh()))
            if depth > 0:
                kinds, counts = relations[level].unique_consecutive(return_counts=True)
                groups = zip(hidden[-1].split(counts.tolist()), kinds.tolist(), strict=True)
                products = torch.cat([h @ w_r[kind] for h, kind in groups])
                heads = place[level + to_head[level]] - sum(sizes[: depth - 1])
                sums[depth - 1] = sums[depth - 1].index_add(0, heads, products)
        return x, torch.cat(hidden[::-1]).index_select(0, place)

    def loss(self, tables: list[torch.Tensor], answers: torch.Tensor) -> torch.Tensor:
        """Every node's margin over sampled wrong answers, weighted by the right one's rank."""
        _, h = self.nodes(tables)
        right = answers.repeat_interleave(torch.tensor([len(table) for table in tables]))
        wrong = torch.randperm(len(self.answers))[:WRONG_ANSWERS]
        score = (h * self.answers.index_select(0, right)).sum(1, keepdim=True)
        margins = (1 - score + h @ self.answers[wrong].T).relu() * (right[:, None] != wrong)
        violations = margins.detach().sign().sum(1)
        rank = violations * len(self.answers) / len(wrong)
        return (margins.sum(1) * rank.log1p() / violations.clamp(min=1)).mean()


def dt_rnn(corpus: Corpus, seed: int) -> Fits:
    torch.manual_seed(seed)
    net = Network(corpus, seed)
    tables = {split: list(map(net.table, qs)) for split, qs in corpus.questions.items()}
    answers = torch.tensor(corpus.answers["train"])
    optimiser = torch.optim.Adagrad([net.words, net.answers, net.w_v, net.w_r, net.b], lr=RATE)

    @torch.no_grad()
    def averages(split: str) -> np.ndarray:
        nodes = torch.cat(net.nodes(tables[split]), 1).split([len(t) for t in tables[split]])
        means = torch.stack([question.mean(0) for question in nodes])
        return normalize(means.view(-1, 2, DIMENSIONS), dim=2).flatten(1).numpy()

    for epoch in range(1, EPOCHS + 1):
        for batch in torch.randperm(len(answers)).split(BATCH):
            optimiser.zero_grad()
            net.loss([tables["train"][n] for n in batch], answers[batch]).backward()
            optimiser.step()
        if epoch % 4 == 0:
            yield from ((f"epoch {epoch}, {c}", fit) for c, fit in regressions(corpus, averages))
