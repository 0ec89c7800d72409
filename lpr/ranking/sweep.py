"""Visit the candidates once, and hand each model's scores to its reducer."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, Self, TypeVar

from lpr.compute import Floats
from lpr.indices.pairs import Rows
from lpr.parallel import in_threads, progress
from lpr.predictors.protocol import Model
from lpr.ranking.candidates import Candidates

WORTH_THREADS = 10**6  # steps of work


class Reducer(Protocol):
    def add(self, rows: Rows, scores: Floats) -> None:
        """Take in a block. Its arrays are reused afterwards."""

    def merge(self, later: Self) -> None:
        """Take in what the next thread gathered."""


R = TypeVar("R", bound=Reducer)
Job = tuple[Model, Callable[[], R]]  # a model, and what makes its reducer for each thread


def sweep(jobs: Sequence[Job[R]], candidates: Candidates, stop_after: int = 0) -> list[R]:
    """Each job's reducer, once it has had all the scores.

    A model that is 0 beyond its hops or walks is not asked about those pairs. Models that visit
    the same pairs share each block, and so whatever their formulas have in common.
    """
    together: dict[tuple, list[int]] = {}
    for i, (model, _) in enumerate(jobs):
        together.setdefault((model.tags.hops, model.tags.walk, model.tags.thread_safe), []).append(
            i
        )
    done: dict[int, R] = {}
    for members in together.values():
        tags = jobs[members[0]][0].tags
        visited = candidates.within(tags, stop_after)
        reducers = _visit([jobs[i] for i in members], visited, tags.thread_safe)
        done.update(zip(members, reducers, strict=True))
    return [done[i] for i in range(len(jobs))]


def _visit(jobs: list[Job[R]], candidates: Candidates, thread_safe: bool) -> list[R]:
    terms = [term for model, _ in jobs for term in model.tags.terms]

    def run(part: int, parts: int) -> list[Any]:
        reducers = [new_reducer() for _, new_reducer in jobs]
        for rows in candidates.blocks(candidates.share(part, parts), terms):
            for (model, _), reducer in zip(jobs, reducers, strict=True):
                reducer.add(rows, model(rows))
            bar.update(len(rows.sources))
        return reducers

    work = candidates.size * sum(model.tags.cost for model, _ in jobs)
    with progress("nodes", len(candidates.sources)) as bar:
        first, *others = in_threads(run, worthwhile=thread_safe and work > WORTH_THREADS)
    for later in others:
        for reducer, other in zip(first, later, strict=True):
            reducer.merge(other)
    return first
