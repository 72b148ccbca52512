"""Train the review model on projects/, and report how it does on projects that it has not seen."""

import argparse
from collections.abc import Iterator, Sequence

import msgspec
from examples import Example, load_projects, pair_rows, text_rows
from fitting import fit_pair, fit_text
from scoring import Tally

from loresift.review import Finding
from loresift.review.clusters import Clusters
from loresift.review.model import KEEP, PATH, Model
from loresift.review.ranking import worst_of_each
from loresift.review.reading import read

FOLDS = 5


def train(projects: dict[str, Sequence[Example]]) -> tuple[Model, dict[str, Model]]:
    """The model to ship and, for each project, one that was fitted without it."""
    folds = [list(projects)[start::FOLDS] for start in range(FOLDS)]
    texts = {name: list(text_rows(project)) for name, project in projects.items()}
    text_models = [fit_text([texts[n] for n in projects if n not in fold]) for fold in folds]
    # The pair model takes the text model's chances, so it must see them as they are on new text.
    pairs = {
        name: list(pair_rows(projects[name], text_model))
        for fold, text_model in zip(folds, text_models, strict=True)
        for name in fold
    }
    held_out = {}
    for fold, text_model in zip(folds, text_models, strict=True):
        pair_model = fit_pair([pairs[name] for name in projects if name not in fold])
        held_out |= dict.fromkeys(fold, Model(text_model, pair_model))
    return Model(fit_text(list(texts.values())), fit_pair(list(pairs.values()))), held_out


def review(project: Sequence[Example], model: Model) -> Iterator[tuple[Example, Finding | None]]:
    readings = {example.entry.key: read(example.entry, model) for example in project}
    own = (reading.finding for reading in readings.values() if reading.finding)
    found = {f.entry.key: f for f in worst_of_each([*own, *Clusters(model).findings(readings)])}
    return ((example, found.get(example.entry.key)) for example in project)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--errors", action="store_true", help="list the entries judged wrongly")
    options = parser.parse_args()
    projects = load_projects()
    model, held_out = train(projects)
    tally = Tally()
    for name, project in projects.items():
        for example, finding in review(project, held_out[name]):
            tally.count(example.label, finding)
            if options.errors and (finding.reason if finding else KEEP) != example.label:
                print(name, example.n, example.label, finding and (finding.reason, finding.score))
    print(f"{sum(map(len, projects.values()))} entries in {len(projects)} held-out projects\n")
    print(tally.table())
    # One feature a line, so that a change can be read in a diff.
    PATH.write_bytes(msgspec.json.encode(model).replace(b'],"', b'],\n"') + b"\n")


if __name__ == "__main__":
    main()
