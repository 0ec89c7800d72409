"""The table from name to index. A new index is one function and one row here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from lpr.compute import Floats
from lpr.data.network import Network
from lpr.data.space import DIRECTED, KINDS, ONE_MODE, TWO_MODE
from lpr.indices import (
    communities,
    diffusion,
    directed,
    distance,
    laplacian,
    local,
    nearest,
    neighbourhood,
    perturbation,
    reconstruction,
    walks,
    weighted,
)
from lpr.indices.pairs import Pairs, Term, one
from lpr.indices.patterns import Walk
from lpr.indices.tags import PATHS, Tags

Formula = Callable[[Pairs], Floats]


@dataclass(frozen=True)
class Index:
    family: str
    formula: Formula
    tags: Tags
    # Those that it chooses for each network.
    settings: Mapping[str, Callable[[Network], float]] = field(default_factory=dict, compare=False)


def _within_two_hops(*terms: Term, is_sum: bool = False) -> Tags:
    return Tags(ONE_MODE, hops=2, no_evidence=0.0, terms=terms, is_sum=is_sum)


def _sum_of(term: Term) -> Tags:
    return _within_two_hops(term, is_sum=True)


def _sum_over(walk: Walk, kinds: tuple[str, ...] = (DIRECTED,), hops: int | None = None) -> Tags:
    return Tags(kinds, hops=hops, no_evidence=0.0, walk=walk, is_sum=True)


_ANY_DISTANCE = Tags(no_evidence=0.0)

INDICES = {
    "cn": Index("local", local.cn, _sum_of(one)),
    "salton": Index("local", local.salton, _within_two_hops(one)),
    "jaccard": Index("local", local.jaccard, _within_two_hops(one)),
    "sorensen": Index("local", local.sorensen, _within_two_hops(one)),
    "hpi": Index("local", local.hpi, _within_two_hops(one)),
    "hdi": Index("local", local.hdi, _within_two_hops(one)),
    "lhn": Index("local", local.lhn, _within_two_hops(one)),
    "aa": Index("local", local.aa, _sum_of(local.inverse_log_degree)),
    "ra": Index("local", local.ra, _sum_of(local.inverse_degree)),
    "pa": Index("local", local.pa, _ANY_DISTANCE),
    "lp": Index("quasi-local", walks.lp, _ANY_DISTANCE),
    "l3": Index("quasi-local", walks.l3, _sum_over(walks.L3, KINDS)),
    "lrw": Index("quasi-local", walks.lrw, Tags(no_evidence=0.0, walk=walks.RANDOM)),
    "srw": Index("quasi-local", walks.srw, _ANY_DISTANCE),
    "knn": Index(
        "quasi-local", nearest.knn, _sum_over(nearest.through_likes, (DIRECTED, TWO_MODE))
    ),
    "sp": Index("global", distance.sp, _ANY_DISTANCE),
    "cosp": Index("global", laplacian.cosp, Tags(no_evidence=-1.0)),
    "act": Index("global", laplacian.act, _ANY_DISTANCE),
    "mfi": Index("global", laplacian.mfi, _ANY_DISTANCE),
    "katz": Index("global", diffusion.katz, _ANY_DISTANCE),
    "ppr": Index("global", diffusion.ppr, _ANY_DISTANCE),
    "ease": Index("global", reconstruction.ease, _ANY_DISTANCE, {"λ": reconstruction.penalty}),
    "svd": Index("global", reconstruction.svd, _ANY_DISTANCE, {"r": reconstruction.rank}),
    "spm": Index("global", perturbation.spm, _ANY_DISTANCE),
    "cclp": Index("clustering", neighbourhood.cclp, _sum_of(neighbourhood.clustering)),
    "cclp2": Index("clustering", neighbourhood.cclp2, _within_two_hops()),
    "nlc": Index("clustering", neighbourhood.nlc, _within_two_hops()),
    "carcn": Index("clustering", communities.carcn, _within_two_hops(one)),
    "cra": Index("clustering", communities.cra, _within_two_hops(one)),
    "ch2l2": Index("clustering", communities.ch2l2, _within_two_hops(one)),
    "ch2l3": Index(
        "clustering", communities.ch2l3, Tags(no_evidence=0.0, cost=PATHS, walk=walks.L3)
    ),
    "pwaf": Index("weighted", weighted.pwaf, _within_two_hops(one)),
    "wcn": Index("weighted", weighted.wcn, _within_two_hops()),
    "waa": Index("weighted", weighted.waa, _within_two_hops()),
    "wra": Index("weighted", weighted.wra, _within_two_hops()),
    "path": Index("directed", directed.path, _sum_over(directed.PATH, hops=2)),
    "cocitation": Index("directed", directed.cocitation, _sum_over(directed.COCITATION, hops=2)),
    "coupling": Index("directed", directed.coupling, _sum_over(directed.COUPLING, hops=2)),
    "bifan": Index("directed", directed.bifan, _sum_over(directed.BIFAN)),
    "reciprocal": Index(
        "directed", directed.reciprocal, Tags((DIRECTED,), hops=2, no_evidence=0.0)
    ),
}

NINE = ("cn", "salton", "jaccard", "sorensen", "hpi", "hdi", "lhn", "aa", "ra")  # He et al.'s
SEVENTEEN = (  # Kumar et al.'s
    *("cn", "aa", "jaccard", "pa"),
    *("sp", "cosp", "act", "mfi"),
    *("lp", "l3", "srw", "lrw"),
    *("cclp", "cclp2", "nlc", "carcn"),
    "pwaf",
)
