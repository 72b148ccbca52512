"""Fitting the two parts of the model with scikit-learn, and writing them as plain numbers."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from loresift.review.model import KEEP, NOISE, PAIR_LABELS, SCALE, TEXT_LABELS, PairModel, TextModel

NETWORKS, HIDDEN = 4, 10
SMALLEST_WEIGHT = 4
SMOOTHING = 4

type TextRows = Sequence[tuple[set[str], str]]
type PairRows = Sequence[tuple[list[float], str]]


def fit_text(projects: Sequence[TextRows]) -> TextModel:
    """A linear SVM, with its margins turned into chances on projects that it had not seen."""
    found = [features for rows in projects for features, _ in rows]
    labels = [TEXT_LABELS.index(label) for rows in projects for _, label in rows]
    groups = [number for number, rows in enumerate(projects) for _ in rows]
    vectorizer = CountVectorizer(analyzer=sorted, min_df=3)
    lengths = np.sqrt([[len(features)] for features in found])
    counts = vectorizer.fit_transform(found)
    emphasis = _emphasis(counts, labels)
    inputs = counts.multiply(emphasis).multiply(1 / lengths).tocsr()
    machine = LinearSVC(C=0.5, tol=0.01, random_state=0)
    margins = cross_val_predict(
        machine, inputs, labels, groups=groups, cv=GroupKFold(4), method="decision_function"
    )
    calibration = LogisticRegression(C=1, max_iter=300).fit(margins, labels)
    machine.fit(inputs, labels)
    rows = np.rint((calibration.coef_ @ machine.coef_ * emphasis).T * SCALE).astype(int)
    weights = {
        name: tuple(row.tolist())
        for name, row in zip(vectorizer.get_feature_names_out(), rows, strict=True)
        # Single words stay whatever their weight: they tell a known language from another.
        if np.abs(row).max() >= SMALLEST_WEIGHT or name.isalpha()
    }
    bias = calibration.coef_ @ machine.intercept_ + calibration.intercept_
    return TextModel(_rounded(bias), weights)


def fit_pair(projects: Sequence[PairRows]) -> PairModel:
    """Several small networks, laid side by side as one whose scores are their mean."""
    scaler = StandardScaler()
    inputs = scaler.fit_transform([numbers for rows in projects for numbers, _ in rows])
    labels = [PAIR_LABELS.index(label) for rows in projects for _, label in rows]
    networks = [
        MLPClassifier(
            HIDDEN,
            alpha=0.3,
            learning_rate_init=0.004,
            tol=0.001,
            n_iter_no_change=6,
            random_state=seed,
        ).fit(inputs, labels)
        for seed in range(NETWORKS)
    ]
    hidden = np.hstack([network.coefs_[0] for network in networks]).T / scaler.scale_
    hidden_bias = np.hstack([network.intercepts_[0] for network in networks])
    output = np.vstack([network.coefs_[1] for network in networks]).T / NETWORKS
    output_bias = np.mean([network.intercepts_[1] for network in networks], axis=0)
    return PairModel(
        tuple(map(_rounded, np.column_stack([hidden, hidden_bias - hidden @ scaler.mean_]))),
        tuple(map(_rounded, np.column_stack([output, output_bias]))),
    )


def _emphasis(counts: Any, labels: Sequence[int]) -> Any:
    """A scale for each feature: the more it shifts the odds of the labels, the larger."""
    kinds = np.array([KEEP if TEXT_LABELS[n] not in NOISE else TEXT_LABELS[n] for n in labels])
    seen = np.vstack([counts[kinds == kind].sum(axis=0).A for kind in (KEEP, *NOISE)])
    prior = seen.sum(axis=1, keepdims=True) / seen.sum()
    shares = (seen + SMOOTHING * prior) / (seen.sum(axis=0) + SMOOTHING)
    divergence = (shares * np.log(shares / prior)).sum(axis=0)
    scale = (divergence + 0.02) ** 0.4
    return scale / np.sqrt(np.average(scale**2, weights=seen.sum(axis=0)))


def _rounded(numbers: Iterable[float]) -> tuple[float, ...]:
    return tuple(round(float(number), 4) for number in numbers)
