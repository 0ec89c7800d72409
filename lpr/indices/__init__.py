"""The table from name to index. A new index is one function and one row here."""

from collections.abc import Callable
from dataclasses import dataclass

from lpr.compute import Floats
from lpr.indices import distance, laplacian, local, neighbourhood, walks
from lpr.indices.pairs import Pairs, Term, one
from lpr.indices.tags import Tags

Formula = Callable[[Pairs], Floats]


@dataclass(frozen=True)
class Index:
    family: str
    formula: Formula
    tags: Tags


def _within_two_hops(*terms: Term, is_sum: bool = False) -> Tags:
    return Tags(hops=2, no_evidence=0.0, terms=terms, is_sum=is_sum)


def _sum_of(term: Term) -> Tags:
    return _within_two_hops(term, is_sum=True)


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
    "l3": Index("quasi-local", walks.l3, _ANY_DISTANCE),
    "lrw": Index("quasi-local", walks.lrw, _ANY_DISTANCE),
    "srw": Index("quasi-local", walks.srw, _ANY_DISTANCE),
    "sp": Index("global", distance.sp, _ANY_DISTANCE),
    "cosp": Index("global", laplacian.cosp, Tags(no_evidence=-1.0)),
    "act": Index("global", laplacian.act, _ANY_DISTANCE),
    "mfi": Index("global", laplacian.mfi, _ANY_DISTANCE),
    "cclp": Index("clustering", neighbourhood.cclp, _sum_of(neighbourhood.clustering)),
    "cclp2": Index("clustering", neighbourhood.cclp2, _within_two_hops()),
    "nlc": Index("clustering", neighbourhood.nlc, _within_two_hops()),
    "carcn": Index("clustering", neighbourhood.carcn, _within_two_hops(one)),
    "pwaf": Index("weighted", neighbourhood.pwaf, _within_two_hops(one)),
}

NINE = ("cn", "salton", "jaccard", "sorensen", "hpi", "hdi", "lhn", "aa", "ra")  # He et al.'s
SEVENTEEN = (  # Kumar et al.'s
    *("cn", "aa", "jaccard", "pa"),
    *("sp", "cosp", "act", "mfi"),
    *("lp", "l3", "srw", "lrw"),
    *("cclp", "cclp2", "nlc", "carcn"),
    "pwaf",
)
