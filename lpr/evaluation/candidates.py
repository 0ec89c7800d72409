"""Which pairs are worth scoring for a recommendation, and the best k of each node's."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import sparse

from lpr.compute import Floats, Ints, kernel
from lpr.data.labels import labels_at
from lpr.data.network import Network
from lpr.evaluation.metrics import TIE
from lpr.indices.local import inverse_degree

EXHAUSTIVE = 1_000_000  # pairs up to which a costly method scores every one
FAN_OUT = 200  # neighbours of each node that the shortlist's walks follow


def is_exhaustive(n_nodes: int, n_sources: int) -> bool:
    return n_sources * (n_nodes - 1) - n_sources * (n_sources - 1) // 2 <= EXHAUSTIVE


def candidate_blocks(net: Network, sources: Ints, k: int) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Yield (sources, where each one's row ends, unlinked candidates) for a costly method."""
    exhaustive = is_exhaustive(net.n_nodes, len(sources))
    steps = None if exhaustive else _steps(net)
    for block in np.array_split(sources, 1 if exhaustive else len(sources) // 5000 + 1):
        if steps is None:
            row, v = np.divmod(np.arange(len(block) * net.n_nodes), net.n_nodes)
        else:
            row, v = _shortlist(net, *steps, block, shortlist_size(k)).nonzero()
        keep = (block[row] != v) & ~net.linked(block[row], v.astype(np.int64))
        ends = np.bincount(row[keep], minlength=len(block)).cumsum()
        yield block, ends, v[keep].astype(np.int64)


def shortlist_size(k: int) -> int:
    return max(20, 2 * k)


def shortlist_note(k: int) -> str:
    return (
        f"re-ranked from a shortlist per node: the {shortlist_size(k)} best by two-step walks, "
        "as many by three-step walks, and as many by degree"
    )


def _steps(net: Network) -> tuple[sparse.csr_array, Ints]:
    """A random walk's step, to a node's best connected neighbours only, and the nodes by degree."""
    followed = _best_entries(net.matrix(net.degree[net.indices].astype(float)), FAN_OUT)
    step = sparse.diags_array(inverse_degree(net)) @ followed.sign()
    return step.tocsr(), np.argsort(-net.degree, kind="stable")


def _shortlist(
    net: Network, step: sparse.csr_array, by_degree: Ints, block: Ints, size: int
) -> sparse.csr_array:
    own = sparse.csr_array(
        (np.ones(len(block)), (np.arange(len(block)), block)), shape=(len(block), net.n_nodes)
    )
    links = net.adjacency[block]

    def best_new(scores: sparse.csr_array) -> sparse.csr_array:
        return _best_entries(scores - scores.multiply(links + own), size)

    two = links @ step
    three = _best_entries(two, 2 * size) @ step
    # Enough hubs that `size` of them remain once the node's own neighbours are struck out.
    lengths = np.minimum(size + 1 + net.degree[block], net.n_nodes)
    starts = np.r_[0, lengths.cumsum()]
    hubs = by_degree[np.arange(starts[-1]) - np.repeat(starts[:-1], lengths)]
    popular = sparse.csr_array((net.degree[hubs].astype(float), hubs, starts), shape=own.shape)
    return best_new(two) + best_new(three) + best_new(popular)


def _best_entries(matrix: sparse.csr_array, k: int) -> sparse.csr_array:
    ends, columns = matrix.indptr[1:].astype(np.int64), matrix.indices.astype(np.int64)
    counts, best, values = top_k(ends, columns, matrix.data, k, 0.0)
    return sparse.csr_array((values, best, np.r_[0, counts.cumsum()]), shape=matrix.shape)


def ranked_table(
    nodes: pd.Index, sources: Ints, found: list[tuple[Ints, Ints, Floats]]
) -> pd.DataFrame:
    """The table of what `top_k` found for consecutive blocks of the sources."""
    counts, candidates, scores = (np.concatenate(part) for part in zip(*found, strict=True))
    rank = np.arange(1, len(scores) + 1)
    rank -= np.repeat(counts.cumsum() - counts, counts)
    columns = {
        "node": labels_at(nodes, np.repeat(sources, counts)),
        "candidate": labels_at(nodes, candidates),
        "rank": rank,
        "score": scores,
    }
    return pd.DataFrame(columns, copy=False)


@kernel
def top_k(
    ends: Ints, candidates: Ints, scores: Floats, k: int, no_evidence: float
) -> tuple[Ints, Ints, Floats]:
    """Each row's best k, ties going to the earlier node: (how many, candidates, scores)."""
    room = min(len(scores), k * len(ends)) + 1
    counts, best, values = np.empty(len(ends), np.int64), np.empty(room, np.int64), np.empty(room)
    first = start = 0
    for row in range(len(ends)):
        held, low, high, last = 0, -np.inf, -np.inf, 0  # the last three describe the kth best
        for i in range(np.uint32(start), np.uint32(ends[row])):
            value, node = scores[i], candidates[i]
            if value < low or (value <= high and node > last) or value == no_evidence:
                continue
            at, margin = first + held, TIE * abs(value)
            while at > first and (
                values[at - 1] < value - margin
                or (values[at - 1] <= value + margin and best[at - 1] > node)
            ):
                values[at], best[at] = values[at - 1], best[at - 1]
                at -= 1
            values[at], best[at] = value, node
            held = min(held + 1, k)
            if held == k:
                value, last = values[first + k - 1], best[first + k - 1]
                low, high = value - TIE * abs(value), value + TIE * abs(value)
        counts[row], first, start = held, first + held, ends[row]
    return counts, best[:first], values[:first]
