"""Methods that read when things happened: the forecaster, and the simple rivals to it."""

import re
from dataclasses import dataclass
from functools import partial

import numpy as np

from lpr.compute import Floats
from lpr.data.space import DIRECTED
from lpr.indices.tags import CLASSIFIER, FUNCTION, Tags
from lpr.parallel import progress
from lpr.predictors.models import Trees, as_rows, by_blocks, contributions, probability
from lpr.predictors.owa import ordered_average, quantile_among
from lpr.predictors.perceptron import Perceptron
from lpr.predictors.protocol import Method, Scorer
from lpr.predictors.questions import Queries, TrainingSet
from lpr.predictors.temporal.recency import NEVER, PATHS, half_lives, recency
from lpr.predictors.weights import owa_weights

MOST_ROWS = 400_000
DEPTH, ROUNDS, RATE = 6, 150, 0.1
MEMORY = Tags(needs_times=True, hops=1, no_evidence=0.0)  # of a method that knows only past pairs
Lives = tuple[float, ...]


def scores(queries: Queries, lives: Lives) -> dict[str, Floats]:
    """The replay's features, and the sums and ratios of them that trees are slow to find."""
    found = dict(recency(queries, lives))
    for part in ("count", *(f"decayed {j}" for j in range(4))):
        pair = found[f"forth {part}"] + found[f"back {part}"]
        u, v = (found[f"{end} sent {part}"] + found[f"{end} got {part}"] for end in "uv")
        found[f"pair {part}"], found[f"activity {part}"] = pair, u * v
        found[f"u share {part}"], found[f"v share {part}"] = pair / (u + 0.1), pair / (v + 0.1)
    return found


@dataclass(frozen=True)
class Forecaster(Method):
    """Trees and a perceptron on how lately and how often a pair and those around it were active."""

    tags = Tags(needs_times=True, needs_examples=True, cost=CLASSIFIER)

    def fit(self, training: TrainingSet, seed: int = 0) -> Scorer:
        lives, sets = half_lives(training.queries.events), [training, *training.earlier()]
        rng, rows, answers = np.random.default_rng(seed), [], []
        for each in progress("periods", len(sets), sets):
            kept = np.sort(rng.permutation(len(each.answers))[: MOST_ROWS // len(sets)])
            rows.append(as_rows(scores(each.queries.take(kept), lives)))
            answers.append(each.answers[kept])
        examples, truth = np.concatenate(rows), np.concatenate(answers)
        trees = Trees(examples, truth, DEPTH, ROUNDS, seed, settings={"eta": RATE})
        perceptron = Perceptron(_never_as_zero(examples), truth, seed, np.zeros(len(truth)))
        parts = lives, trees, perceptron
        return Scorer(partial(_chance, *parts), contributions=partial(_contributions, *parts))

    def __str__(self) -> str:
        return "forecaster"


def _chance(lives: Lives, trees: Trees, perceptron: Perceptron, queries: Queries) -> Floats:
    return probability(by_blocks(partial(_log_odds, trees, perceptron), scores(queries, lives)))


def _log_odds(trees: Trees, perceptron: Perceptron, rows: Floats) -> Floats:
    return (trees.log_odds(rows) + perceptron.log_odds(_never_as_zero(rows))) / 2


def _contributions(
    lives: Lives, trees: Trees, perceptron: Perceptron, queries: Queries
) -> dict[str, Floats]:
    found = scores(queries, lives)
    rows, families = as_rows(found), list(map(_family, found))
    return contributions(trees.booster, rows, families, _log_odds(trees, perceptron, rows), 0.5)


def _family(feature: str) -> str:
    if feature in PATHS:
        return "paths through recent partners"
    is_own = re.match("activity|[uv] (sent|got|met|age)", feature)
    return "each end's activity" if is_own else "the pair's own contacts"


def _never_as_zero(rows: Floats) -> Floats:
    """Beside so huge an age, a smooth model could tell no real ones apart. The counts say never."""
    return np.where(rows > NEVER / 2, 0, rows)


def edgebank(queries: Queries) -> Floats:
    """1 if the pair was seen before, in this direction if it has one, as it does in a stream."""
    found = recency(queries, half_lives(queries.events))  # plain counts read no half-life
    is_ordered = queries.t is not None or queries.events.kind == DIRECTED
    seen = found["forth count"] + (0 if is_ordered else found["back count"])
    return (seen > 0).astype(float)


@dataclass(frozen=True)
class Decay(Method):
    """The pair's events, each worth half as much for every tenth of the training span gone by."""

    tags = MEMORY

    def fit(self, training: TrainingSet, seed: int = 0) -> Scorer:
        lives = half_lives(training.queries.events)
        name = "forth decayed 1" if training.queries.events.kind == DIRECTED else "pair decayed 1"
        return Scorer(lambda queries: scores(queries, lives)[name].astype(float))


@dataclass(frozen=True)
class EventOWA(Method):
    """Yager's OWA, with the default weights, of event scores as quantiles among training pairs."""

    tags = Tags(needs_times=True, needs_examples=True, no_evidence=0.0, cost=FUNCTION)
    members = (
        "pair count",
        "pair decayed 1",
        "pair decayed 3",
        "two 1",
        "three 1",
        "activity decayed 1",
    )

    def fit(self, training: TrainingSet, seed: int = 0) -> Scorer:
        lives, weights = half_lives(training.queries.events), owa_weights(len(self.members), 0.7)
        own = "forth" if training.queries.events.kind == DIRECTED else "pair"
        members = [name.replace("pair", own) for name in self.members]
        examples = scores(training.queries, lives)
        usual = {name: np.sort(examples[name]) for name in members}

        def answer(queries: Queries) -> Floats:
            found = scores(queries, lives)
            values = [quantile_among(usual[name], found[name]) for name in members]
            return ordered_average(np.array(values), weights, False)

        return Scorer(answer)
