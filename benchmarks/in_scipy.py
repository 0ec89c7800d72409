"""The SciPy peers: products in blocks of rows, on two threads, since SciPy releases the GIL."""

from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from operator import matmul

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh


def factors(matrix, index):
    degree = np.diff(matrix.indptr)
    toll = 1 / np.log(np.maximum(degree, 2)) if index == "aa" else np.maximum(degree, 1) ** -0.5
    onward = (sparse.diags_array(toll) @ matrix).tocsr()
    return [matrix, onward] if index == "aa" else [matrix, onward, onward]


def by_blocks(job, n, size):
    with ThreadPoolExecutor(2) as pool:
        return list(
            pool.map(job, [slice(start, min(start + size, n)) for start in range(0, n, size)])
        )


def auc_and_ap(matrix, pairs, index):
    """Each block's scores are sorted and the test links looked up in them. Zeros are counted."""
    n, (u, v) = matrix.shape[0], pairs.T
    hidden = sparse.csr_array((np.ones(len(u)), (u, v)), shape=matrix.shape)
    first, *middle, last = factors(matrix - hidden - hidden.T, index)

    def score(u, v):
        return (reduce(matmul, middle, first[u]) * last.T.tocsr()[v]).sum(axis=1)

    links = np.sort(score(u, v))
    cuts = np.r_[links * (1 - 1e-12), links * (1 + 1e-12) + 1e-300]

    def above(rows):
        # Only the columns up to the block's end, as each pair is wanted once.
        block = reduce(matmul, middle, first[rows]) @ last[:, : rows.stop]
        row = np.repeat(np.arange(rows.start, rows.stop, dtype=np.int32), np.diff(block.indptr))
        values = np.sort(block.data[block.indices < row])
        known = sparse.tril(matrix[rows], rows.start - 1)[:, : rows.stop]
        linked = np.sort(block.multiply(known).data)
        return sum(
            sign * (len(x) - np.searchsorted(x, cuts)) for sign, x in ((1, values), (-1, linked))
        )

    not_below, higher = sum(by_blocks(above, n, 2000 if index == "aa" else 250)).reshape(2, -1)
    non_links = n * (n - 1) // 2 - matrix.nnz // 2
    not_below[links == 0] = non_links
    found = len(links) - np.searchsorted(links, links * (1 - 1e-12))
    return 1 - np.mean(not_below + higher) / 2 / non_links, np.mean(found / (found + not_below))


def top_ten(matrix, index):
    n, matrix = matrix.shape[0], matrix.astype(float)
    if index == "katz":
        scores = katz_rows(matrix)
    else:
        first, middle, last = factors(matrix, index)

        def scores(rows):
            return (first[rows] @ middle @ last).toarray()

    def best(rows):
        block = scores(rows)
        block[matrix[rows].nonzero()] = block[np.arange(len(block)), np.arange(n)[rows]] = 0
        block.partition(-10)
        return np.sort(block[:, -10:])[:, ::-1]

    found = np.concatenate(by_blocks(best, n, 50))
    return found[found > 0]


def katz_rows(matrix):
    """Chebyshev's iteration. With the eigenvalues of βA within ±0.5, a step gains 3.7 times."""
    step = matrix * (0.5 / eigsh(matrix, 1, which="LA", tol=1e-9)[0][0])

    def scores(rows):
        start = step[rows].T.toarray(order="C")
        before, now, weight = np.zeros_like(start), start, 2.0
        for _ in range(16):
            weight = 1 / (1 - weight / 16)
            after = step @ now
            after += start
            after -= before
            after *= weight
            after += before
            before, now = now, after
        return now.T.copy()

    return scores
