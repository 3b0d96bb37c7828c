"""CNN-1: the "non-static" network of Kim 2014, over the whole question."""

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy, dropout, pad
from torch.nn.utils.rnn import pad_sequence

from corpus import DIMENSIONS, Corpus, Fits

WINDOWS = (3, 4, 5)
FILTERS = 100
LONGEST_ROW = 3.0
EPOCHS = 12
BATCH = 50
RATE = 0.003
WORD_RATE = 0.01


def cnn_1(corpus: Corpus, seed: int) -> Fits:
    torch.manual_seed(seed)
    rows, start = corpus.vectors(seed)
    texts = {
        split: [torch.tensor([rows.get(word.text, 0) for word in q]) for q in questions]
        for split, questions in corpus.questions.items()
    }
    answers = torch.tensor(corpus.answers["train"])
    words = nn.Embedding.from_pretrained(torch.tensor(start), freeze=False, padding_idx=0)
    convolutions = nn.ModuleList(nn.Conv1d(DIMENSIONS, FILTERS, window) for window in WINDOWS)
    output = nn.Linear(len(WINDOWS) * FILTERS, len(corpus.labels))
    layers = {"params": [*convolutions.parameters(), *output.parameters()]}
    groups = [layers, {"params": words.parameters(), "lr": WORD_RATE}]
    optimiser = torch.optim.Adam(groups, lr=RATE, fused=True)

    def scores(batch: list[torch.Tensor], training: bool) -> torch.Tensor:
        x = words(pad(pad_sequence(batch, batch_first=True), (max(WINDOWS),) * 2)).mT.contiguous()
        pooled = torch.cat([convolve(x).max(2).values for convolve in convolutions], 1)
        return output(dropout(pooled.relu(), 0.5, training))

    @torch.no_grad()
    def guess(split: str) -> np.ndarray:
        return np.array([scores([text], False).argmax().item() for text in texts[split]])

    lengths = torch.tensor([len(text) for text in texts["train"]])
    for epoch in range(1, EPOCHS + 1):
        # Questions of about the same length share a batch, which saves padding.
        batches = (lengths + 20 * torch.rand(len(lengths))).argsort().split(BATCH)
        for batch in (batches[n] for n in torch.randperm(len(batches))):
            optimiser.zero_grad()
            batch_scores = scores([texts["train"][n] for n in batch], True)
            cross_entropy(batch_scores, answers[batch]).backward()
            optimiser.step()
            output.weight.data.renorm_(2, 0, LONGEST_ROW)
        yield f"epoch {epoch}", guess
