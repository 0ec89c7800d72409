"""What the stack learns from: links that it hides from itself, and a sample of the non-links."""

import numpy as np

from lpr.compute import Floats, Ints
from lpr.data.network import Network
from lpr.data.sampling import link_folds, sample_non_links, sample_walks
from lpr.data.space import DIRECTED, TWO_MODE
from lpr.indices.local import ra
from lpr.indices.pairs import Pairs
from lpr.indices.patterns import walk_sum
from lpr.indices.walks import RANDOM
from lpr.predictors.stack.families import affords_walks
from lpr.predictors.stack.topology import TERMS

FOLDS = 10
FEWEST, MOST = 3000, 30_000  # hidden links to learn from
MOST_AT_ONCE = 80_000  # where one fold has more than that
FAR, NEAR = 3, 3  # non-links per hidden link: uniform, and at the end of a short random walk
NEWCOMERS = 0.02  # the share of nodes that lose all their links, if some have none to begin with


def hidden_links(net: Network, rng: np.random.Generator) -> list[Ints]:
    """Several rounds of folds for a small network, and part of one round for a large one."""
    wanted, seed = np.clip(net.n_links, FEWEST, MOST), int(rng.integers(2**32))
    count = int(np.clip(np.ceil(FOLDS * wanted / net.n_links), 1, 4 * FOLDS))
    rounds = range(-(-count // FOLDS))
    folds = [fold for repeat in rounds for fold in link_folds(net, FOLDS, seed, repeat)][:count]
    if net.node_data is None or net.degree.all():
        return [np.array(fold) for fold in folds]
    return [_with_newcomers(net, *fold, rng) for fold in folds]


def _with_newcomers(net: Network, u: Ints, v: Ints, rng: np.random.Generator) -> Ints:
    """Examples of how to place a node by its attributes alone."""
    is_new, (x, y) = (
        rng.random(net.n_nodes) < min(NEWCOMERS, np.mean(net.degree == 0) / 2),
        net.links(),
    )
    theirs = net.space.keys(x, y)[is_new[x] | is_new[y]]
    return np.array(net.space.pairs(np.union1d(net.space.keys(u, v), theirs[: net.n_links // 4])))


def beside_non_links(
    seen: Network, net: Network, links: Ints, size: int, rng: np.random.Generator
) -> tuple[Pairs, Floats]:
    """The links, then non-links of `net`, and how many times over each pair is sampled.

    Uniform non-links are nearly all easy. So we add pairs that are close in `seen`, which decide
    the top of a ranking. Their chance of being drawn is known, so the bias can be undone.
    """
    lengths = [2] * (net.kind != TWO_MODE) + [3] * affords_walks(net)
    far, each = (
        np.array(sample_non_links(net, FAR * size, rng)),
        NEAR * size // max(len(lengths), 1),
    )
    drawn = [links, far]
    for steps in lengths:
        u, v = sample_walks(seen.undirected, steps, each, rng)
        drawn.append(np.array(net.space.spelled(u, v))[:, (u != v) & ~net.linked(u, v)])
    u, v = np.hstack(drawn)
    pairs = Pairs(seen, u, v, TERMS)
    walks = sum(ra(pairs) if steps == 2 else walk_sum(pairs, RANDOM) for steps in lengths)
    # A walk starts on any arc, and only in a directed network does it matter at which end.
    starts = max(seen.undirected.n_links, 1) * (2 if net.kind == DIRECTED else 1)
    return pairs, np.ones(len(u)) + each * walks / starts * net.n_non_links / far.shape[1]
