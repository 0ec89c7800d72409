"""The indices that ask how closely the nodes between x and y keep to themselves.

Z is those nodes. Of the links of a node z in Z, iz stay within Z, and oz lead to other nodes than
Z, x and y.
"""

import numpy as np

from lpr.compute import Floats, Ints, cached_on_owner, kernel
from lpr.data.network import entry
from lpr.indices.kernels.traversals import Groups
from lpr.indices.local import cn
from lpr.indices.pairs import Pairs
from lpr.indices.walks import l3

LINKS, CRA, CH2 = range(3)


def carcn(pairs: Pairs) -> Floats:
    """Local community: CN times the links among Z. Cannistraci, Alanis-Lobato and Ravasi 2013.

    >>> carcn(leaders)
    array([0.])
    """
    return cn(pairs) * _among_common(pairs)[LINKS]


def cra(pairs: Pairs) -> Floats:
    """Community resource allocation: the sum over Z of iz / kz. Cannistraci et al. 2013.

    >>> cra(leaders)
    array([0.])
    """
    return _among_common(pairs)[CRA]


def ch2l2(pairs: Pairs) -> Floats:
    """Cannistraci-Hebb: the sum over Z of (1 + iz) / (1 + oz). Muscoloni et al. 2018.

    >>> ch2l2(leaders)
    array([1.2])
    """
    return _among_common(pairs)[CH2]


def ch2l3(pairs: Pairs) -> Floats:
    """The same on paths x-a-b-y, each worth the geometric mean of a's and b's ratio.

    Z is then all inner nodes of such paths. Muscoloni et al. 2018.

    >>> ch2l3(leaders).round(3)
    array([35.613])
    """
    out, has_path = np.zeros(len(pairs)), l3(pairs) > 0
    found = np.zeros(has_path.sum())
    pairs.take(has_path).traverse(_three_step_paths, pairs.net.indptr, pairs.net.indices, found)
    out[has_path] = found
    return out


@cached_on_owner
def _among_common(pairs: Pairs) -> Floats:
    out, has_common = np.zeros((3, len(pairs))), cn(pairs) > 0
    found = np.zeros((3, has_common.sum()))
    pairs.take(has_common).traverse(_common_links, pairs.net.indptr, pairs.net.indices, found)
    out[:, has_common] = found
    return out


@kernel
def _common_links(groups: Groups, indptr: Ints, indices: Ints, out: Floats) -> None:
    sources, starts, targets, rows = groups
    n = len(indptr) - 1
    beside, is_member, members = np.full(n, -1), np.zeros(n, np.uint8), np.empty(n, np.int64)
    for s, x in enumerate(sources):
        for e in range(indptr[x], indptr[x + 1]):
            beside[indices[e]] = x
        for i in range(starts[s], starts[s + 1]):
            size = 0
            for e in range(indptr[targets[i]], indptr[targets[i] + 1]):
                if beside[indices[e]] == x:
                    members[size], is_member[indices[e]] = indices[e], 1
                    size += 1
            for z in members[:size]:
                inner, degree = _inner_links(indptr, indices, z, members[:size], is_member)
                out[LINKS, rows[i]] += inner / 2
                out[CRA, rows[i]] += inner / degree
                out[CH2, rows[i]] += (1 + inner) / (degree - inner - 1)
            for z in members[:size]:
                is_member[z] = 0


@kernel
def _three_step_paths(groups: Groups, indptr: Ints, indices: Ints, out: Floats) -> None:
    sources, starts, targets, rows = groups
    n = len(indptr) - 1
    near_x, near_y, ratio = np.full(n, -1), np.zeros(n, np.uint8), np.zeros(n)
    is_member, members = np.zeros(n, np.uint8), np.empty(n + 1, np.int64)
    # For each node b, its neighbours a that are also x's: a linked list from first[b].
    first, onward, via = np.full(n, -1), np.empty(len(indices), np.int64), np.empty_like(indices)
    for s, x in enumerate(sources):
        for a in indices[indptr[x] : indptr[x + 1]]:
            near_x[a] = x
            for e in range(indptr[a], indptr[a + 1]):
                if indices[e] != x:
                    via[e], onward[e], first[indices[e]] = a, first[indices[e]], e
        for i in range(starts[s], starts[s + 1]):
            y, size = targets[i], 0
            around = indices[indptr[y] : indptr[y + 1]]
            for b in around:
                near_y[b], e = 1, first[b]
                while e >= 0:
                    for z in (np.int64(via[e]), np.int64(b)):
                        if via[e] != y and not is_member[z]:
                            members[size], is_member[z] = z, 1
                            size += 1
                    e = onward[e]
            for z in members[:size]:
                inner, degree = _inner_links(indptr, indices, z, members[:size], is_member)
                outer = degree - inner - (near_x[z] == x) - np.int64(near_y[z])
                ratio[z] = np.sqrt((1 + inner) / (1 + outer))
            for b in around:
                near_y[b], e = 0, first[b]
                while e >= 0:
                    out[rows[i]] += ratio[via[e]] * ratio[b] if via[e] != y else 0.0
                    e = onward[e]
            for z in members[:size]:
                is_member[z] = 0
        for a in indices[indptr[x] : indptr[x + 1]]:
            for e in range(indptr[a], indptr[a + 1]):
                first[indices[e]] = -1


@kernel
def _inner_links(
    indptr: Ints, indices: Ints, z: int, members: Ints, is_member: Ints
) -> tuple[int, int]:
    """z's links to the members, and all its links. A hub's list is searched, not read."""
    inner, degree = 0, int(np.int64(indptr[z + 1] - indptr[z]))
    if degree > 20 * len(members):
        for member in members:
            inner += entry(indptr, indices, z, member) >= 0
    else:
        for e in range(indptr[z], indptr[z + 1]):
            inner += int(is_member[indices[e]])
    return inner, degree
