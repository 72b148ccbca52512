"""Trains the review model on `projects/`, and reports how it does on projects it has not seen.

python training/train.py            validate, then write core/loresift/review/model.json
python training/train.py --errors   also print each entry that validation gets wrong
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
import numpy as np
from examples import Example, load_projects, pair_rows, renderings
from scoring import Tally
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from loresift.review import Finding, model
from loresift.review.clusters import pair_findings
from loresift.review.likeness import Likeness
from loresift.review.ranking import worst_of_each
from loresift.review.reading import read
from loresift.review.features import Parse, features
from loresift.review.model import PAIR_LABELS, SCALE, TEXT_LABELS, Model, PairModel, TextModel

FOLDS = 5
NETWORKS, HIDDEN = 4, 10
SMALLEST_WEIGHT = 2

Project = Sequence[Example]
PairRows = list[tuple[list[float], str]]


def train_text(projects: Sequence[Project]) -> TextModel:
    examples = [example for project in projects for example in project if example.label != "secret"]
    rows = [
        (features(Parse(text)), example.label if example.label in TEXT_LABELS else model.KEEP)
        for example in examples
        for text in renderings(example)
    ]
    vectorizer = CountVectorizer(analyzer=sorted, min_df=3)
    present = vectorizer.fit_transform(found for found, _ in rows)
    lengths = np.sqrt([[len(found)] for found, _ in rows])
    labels = [TEXT_LABELS.index(label) for _, label in rows]
    fitted = LogisticRegression(C=20, max_iter=300).fit(present.multiply(1 / lengths).tocsr(), labels)
    columns = np.rint(fitted.coef_.T * SCALE).astype(int)
    weights = {
        name: tuple(row.tolist())
        for name, row in zip(vectorizer.get_feature_names_out(), columns, strict=True)
        # Single words stay whatever their weight: they tell a known language from another.
        if np.abs(row).max() >= SMALLEST_WEIGHT or name.isalpha()
    }
    return TextModel(_rounded(fitted.intercept_), weights)


def train_pair(rows: PairRows) -> PairModel:
    """Several small networks, laid side by side as one whose scores are their mean."""
    scaler = StandardScaler().fit([numbers for numbers, _ in rows])
    inputs = scaler.transform([numbers for numbers, _ in rows])
    labels = [PAIR_LABELS.index(label) for _, label in rows]
    networks = [
        MLPClassifier(
            HIDDEN, alpha=0.1, learning_rate_init=0.005, tol=0.002, n_iter_no_change=6, random_state=seed
        ).fit(inputs, labels)
        for seed in range(NETWORKS)
    ]
    hidden = np.hstack([network.coefs_[0] for network in networks]).T / scaler.scale_
    hidden_bias = np.hstack([network.intercepts_[0] for network in networks]) - hidden @ scaler.mean_
    output = np.vstack([network.coefs_[1] for network in networks]).T / NETWORKS
    output_bias = np.mean([network.intercepts_[1] for network in networks], axis=0)
    return PairModel(
        tuple(map(_rounded, np.column_stack([hidden, hidden_bias]))),
        tuple(map(_rounded, np.column_stack([output, output_bias]))),
    )


def train(projects: dict[str, Project], pairs: dict[str, PairRows]) -> Model:
    rows = [row for name in projects for row in pairs[name]]
    return Model(train_text(list(projects.values())), train_pair(rows))


def held_out(projects: dict[str, Project], pairs: dict[str, PairRows]) -> Iterator[tuple[str, Model]]:
    """Each project's name, with a model that has not seen it."""
    for fold in range(FOLDS):
        unseen = list(projects)[fold::FOLDS]
        trained = train({n: p for n, p in projects.items() if n not in unseen}, pairs)
        yield from ((name, trained) for name in unseen)


def review_project(project: Project, trained: Model) -> Iterator[tuple[Example, Finding | None]]:
    readings = {example.entry.key: read(example.entry, trained) for example in project}
    likeness = Likeness(trained)
    likeness.update(readings)
    own = (reading.finding for reading in readings.values() if reading.finding)
    found = {f.entry.key: f for f in worst_of_each([*own, *pair_findings(likeness, readings)])}
    return ((example, found.get(example.entry.key)) for example in project)


def write(trained: Model, path: Path) -> None:
    """One feature a line, so that a change can be read in a diff."""
    path.write_bytes(msgspec.json.encode(trained).replace(b'],"', b'],\n"') + b"\n")


def _rounded(numbers: Sequence[float]) -> tuple[float, ...]:
    return tuple(round(float(number), 4) for number in numbers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--errors", action="store_true")
    options = parser.parse_args()
    projects = load_projects()
    pairs = {name: list(pair_rows(project)) for name, project in projects.items()}
    tally = Tally()
    for name, trained in held_out(projects, pairs):
        for example, finding in review_project(projects[name], trained):
            tally.count(example.label, finding)
            if options.errors and (finding.reason if finding else model.KEEP) != example.label:
                print(name, example.n, example.label, finding and (finding.reason, finding.score))
    print(f"{sum(map(len, projects.values()))} entries in {len(projects)} held-out projects")
    print(tally.table())
    write(train(projects, pairs), model.PATH)


if __name__ == "__main__":
    main()
