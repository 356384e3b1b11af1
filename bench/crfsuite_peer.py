"""python-crfsuite as a peer: L-BFGS, c1 = c2 = 0.1, 100 iterations, and no tuning.

    python crfsuite_peer.py train FILE.conllu    prints {"seconds", "fitSeconds", "tokens"}
    python crfsuite_peer.py score < TASK.json    also prints "tags" and "posteriors" for each test sentence

`seconds` covers making the features and fitting the model; `fitSeconds` is the fitting alone.
A task is {"train": SENTENCES, "test": SENTENCES}, and a sentence is {"forms": [...], "tags": [...]}.
"""

import itertools
import json
import os
import sys
import tempfile
import time

import pycrfsuite


def shape(form):
    kinds = ("X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in form)
    return "".join(kind for kind, _ in itertools.groupby(kinds))


def features(forms):
    padded = ["<s>", "<s>", *(form.lower() for form in forms), "</s>", "</s>"]
    rows = []
    for token, form in enumerate(forms):
        lower = padded[token + 2]
        row = ["bias", f"word={form}", f"lower={lower}", f"shape={shape(form)}"]
        for size in range(1, 5):
            row += [f"prefix{size}={lower[:size]}", f"suffix{size}={lower[-size:]}"]
        row += [f"word{offset:+}={padded[token + 2 + offset]}" for offset in (-2, -1, 1, 2)]
        rows.append(row)
    return rows


def read_conllu(path):
    sentences = []
    with open(path, encoding="utf-8") as file:
        for block in file.read().split("\n\n"):
            rows = [line.split("\t") for line in block.split("\n")]
            words = [row for row in rows if row[0].isdigit()]
            if words:
                sentences.append({"forms": [row[1] for row in words], "tags": [row[3] for row in words]})
    return sentences


def train(sentences, model):
    start = time.perf_counter()
    trainer = pycrfsuite.Trainer(verbose=False)
    trainer.set_params({"c1": 0.1, "c2": 0.1, "max_iterations": 100})
    for sentence in sentences:
        trainer.append(features(sentence["forms"]), sentence["tags"])
    fit_start = time.perf_counter()
    trainer.train(model)
    end = time.perf_counter()
    tokens = sum(len(sentence["forms"]) for sentence in sentences)
    return {"seconds": end - start, "fitSeconds": end - fit_start, "tokens": tokens}


def tag(sentences, model):
    tagger = pycrfsuite.Tagger()
    tagger.open(model)
    tags, posteriors = [], []
    for sentence in sentences:
        tags.append(tagger.tag(features(sentence["forms"])))
        posteriors.append([tagger.marginal(name, token) for token, name in enumerate(tags[-1])])
    tagger.close()
    return {"tags": tags, "posteriors": posteriors}


def main(arguments):
    with tempfile.TemporaryDirectory() as folder:
        model = os.path.join(folder, "model")
        if len(arguments) == 2 and arguments[0] == "train":
            return train(read_conllu(arguments[1]), model)
        if arguments == ["score"]:
            task = json.load(sys.stdin.buffer)
            return {**train(task["train"], model), **tag(task["test"], model)}
    sys.exit(__doc__)


if __name__ == "__main__":
    print(json.dumps(main(sys.argv[1:])))
