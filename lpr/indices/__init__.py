"""The table from name to index. A new index is one function and one row here."""

from collections.abc import Callable
from dataclasses import dataclass

from lpr.compute import Floats
from lpr.data.network import Network
from lpr.indices import distance, laplacian, local, neighbourhood, walks
from lpr.indices.pairs import Pairs, Term, one

Scorer = Callable[[Pairs], Floats]


@dataclass(frozen=True)
class Index:
    """A method that needs no fitting."""

    family: str
    formula: Scorer
    two_hop: bool = False  # is it zero for every unlinked pair with no common neighbour?
    terms: tuple[Term, ...] = ()  # the sums over common neighbours that the formula reads
    is_sum: bool = False  # is the score just the sum of its one term?
    no_evidence: float = 0.0  # the score of a pair that it knows nothing about

    def fit(self, net: Network, seed: int = 0) -> Scorer:
        return self.formula


INDICES = {
    "cn": Index("local", local.cn, True, (one,), is_sum=True),
    "salton": Index("local", local.salton, True, (one,)),
    "jaccard": Index("local", local.jaccard, True, (one,)),
    "sorensen": Index("local", local.sorensen, True, (one,)),
    "hpi": Index("local", local.hpi, True, (one,)),
    "hdi": Index("local", local.hdi, True, (one,)),
    "lhn": Index("local", local.lhn, True, (one,)),
    "aa": Index("local", local.aa, True, (local.inverse_log_degree,), is_sum=True),
    "ra": Index("local", local.ra, True, (local.inverse_degree,), is_sum=True),
    "pa": Index("local", local.pa),
    "lp": Index("quasi-local", walks.lp, False, (one,)),
    "l3": Index("quasi-local", walks.l3),
    "lrw": Index("quasi-local", walks.lrw),
    "srw": Index("quasi-local", walks.srw, False, (local.inverse_degree,)),
    "sp": Index("global", distance.sp),
    "cosp": Index("global", laplacian.cosp, no_evidence=-1.0),
    "act": Index("global", laplacian.act),
    "mfi": Index("global", laplacian.mfi),
    "cclp": Index("clustering", neighbourhood.cclp, True, (neighbourhood.clustering,), is_sum=True),
    "cclp2": Index("clustering", neighbourhood.cclp2, True),
    "nlc": Index("clustering", neighbourhood.nlc, True),
    "carcn": Index("clustering", neighbourhood.carcn, True, (one,)),
    "pwaf": Index("weighted", neighbourhood.pwaf, True, (one,)),
}

NINE = ("cn", "salton", "jaccard", "sorensen", "hpi", "hdi", "lhn", "aa", "ra")  # He et al.'s
SEVENTEEN = (  # Kumar et al.'s
    *("cn", "aa", "jaccard", "pa"),
    *("sp", "cosp", "act", "mfi"),
    *("lp", "l3", "srw", "lrw"),
    *("cclp", "cclp2", "nlc", "carcn"),
    "pwaf",
)
