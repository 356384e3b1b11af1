"""Times hmmlearn's Viterbi and predict_proba: hmmlearn_peer.py TRAIN.conllu COLUMN TEXT.json

The text goes in as integers, in one call, and turning it into them is not timed. Prints the least seconds.
"""
import json
import sys
import time

import numpy as np
from hmmlearn.hmm import CategoricalHMM

train_path, column, text_path = sys.argv[1], int(sys.argv[2]), sys.argv[3]
with open(train_path, encoding="utf-8") as file:
    blocks = [[line.split("\t") for line in block.split("\n")] for block in file.read().strip().split("\n\n")]
sentences = [[(row[1], row[column - 1]) for row in rows if row[0].isdigit()] for rows in blocks]

tags, words = {}, {"": 0}
coded = [[(words.setdefault(w, len(words)), tags.setdefault(t, len(tags))) for w, t in pairs] for pairs in sentences]
start = np.full(len(tags), 0.1)
transition = np.full((len(tags), len(tags)), 0.1)
emission = np.full((len(tags), len(words)), 0.1)
for pairs in coded:
    start[pairs[0][1]] += 1
    for (_, before), (_, tag) in zip(pairs, pairs[1:]):
        transition[before, tag] += 1
    for word, tag in pairs:
        emission[tag, word] += 1

model = CategoricalHMM(len(tags), implementation="scaling")
model.startprob_, model.transmat_, model.emissionprob_ = (
    counts / counts.sum(axis=-1, keepdims=True) for counts in (start, transition, emission)
)
with open(text_path, encoding="utf-8") as file:
    text = json.load(file)
symbols = np.array([[words.get(form, 0)] for forms in text for form in forms])
lengths = [len(forms) for forms in text]


def run():
    before = time.perf_counter()
    model.decode(symbols, lengths)
    model.predict_proba(symbols, lengths)
    return time.perf_counter() - before


print(min(run() for _ in range(3)))
