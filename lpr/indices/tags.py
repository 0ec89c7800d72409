"""What an index, or any other method, declares about itself."""

from dataclasses import dataclass

from lpr.data.space import KINDS
from lpr.indices.pairs import Term
from lpr.indices.patterns import Walk

# The work of scoring one pair, in steps along a link. It decides when all pairs can be ranked.
FORMULA, PATHS, FUNCTION, CLASSIFIER = 10, 200, 2500, 25_000


@dataclass(frozen=True)
class Tags:
    kinds: tuple[str, ...] = KINDS  # of network that it works on
    needs_times: bool = False
    needs_examples: bool = False  # does it learn from an earlier period's pairs?
    hops: int | None = None  # 1 or 2, if every pair that is further apart scores 0
    no_evidence: float | None = None  # the score of a pair that it knows nothing about
    cost: int = FORMULA
    thread_safe: bool = True
    terms: tuple[Term, ...] = ()  # the sums over common neighbours that it reads
    walk: Walk | None = None  # if every pair that no such walk joins scores 0
    is_sum: bool = False  # is the score just the sum of its one term, or over its walks?
