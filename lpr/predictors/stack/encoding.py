"""From a table of attributes to categories, numbers, one vector for each node, and its likes."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from lpr.compute import Floats, Ints, cached_on_owner
from lpr.data.attributes import Attributes
from lpr.parallel import one_blas_thread, openmp_threads
from lpr.predictors.stack.spectra import leading_singular_vectors

NARROW = 12  # numeric columns up to which each is a feature, and not a part of a vector
MOST_CATEGORIES = 12  # columns, again
DIMENSIONS = 128
LIKES = 20  # most similar nodes that are kept for each
MOST_COMPARED = 100_000  # nodes of a side, as each is compared with all


class Encoded(NamedTuple):
    categories: dict[str, Ints]  # codes, and -1 where missing
    numbers: dict[str, Floats]  # standardised, and 0 where missing
    vectors: dict[str, sparse.csr_array]  # rows of length 1. Each side has its own columns.
    embedding: Floats  # all of these in few dimensions
    likes: Ints  # each node's most similar nodes on its own side, or -1


@cached_on_owner
def encode(attributes: Attributes, n_left: int) -> Encoded:
    from scipy.linalg import block_diag

    table, n = attributes.table, len(attributes.table)
    is_number = [pd.api.types.is_numeric_dtype(each) for each in table.dtypes]
    categories = _categories(table.loc[:, ~np.array(is_number)])
    numeric = table.loc[:, is_number]
    values, sides = (
        _as_sparse(numeric),
        [side for side in (slice(0, n_left), slice(n_left, n)) if side.stop],
    )
    by_side = [_numeric_parts(values[side]) for side in sides]
    narrow = sorted({j for columns, _ in by_side for j in columns})
    numbers = {
        str(numeric.columns[j]): _standardised(values[:, [j]].toarray())[:, 0] for j in narrow
    }
    vectors = {
        name: sparse.block_diag([parts[name] for _, parts in by_side], format="csr")
        for name in ("words", "vector")
        if any(parts[name].shape[1] for _, parts in by_side)
    }
    every = [*vectors.values(), *map(one_hot, categories.values())]
    if numbers:
        every.append(
            sparse.csr_array(np.column_stack(list(numbers.values())) / np.sqrt(len(numbers)))
        )
    whole = sparse.hstack([sparse.csr_array((n, 1)), *every], format="csr")
    reduced = [_reduced(whole[side]) for side in sides]
    likes = np.vstack([_likes(each, side.start) for each, side in zip(reduced, sides, strict=True)])
    embedding = np.ascontiguousarray(block_diag(*reduced), np.float32)
    return Encoded(
        dict([*categories.items()][:MOST_CATEGORIES]), numbers, vectors, embedding, likes
    )


def one_hot(codes: Ints) -> sparse.csr_array:
    known = np.flatnonzero(codes >= 0)
    shape = len(codes), codes.max() + 1
    return sparse.csr_array((np.ones(len(known)), (known, codes[known])), shape=shape)


def _categories(table: pd.DataFrame) -> dict[str, Ints]:
    """A column in which no two nodes agree names them, and says nothing of them."""
    coded = {str(name): pd.factorize(column)[0] for name, column in table.items()}
    return {
        name: codes for name, codes in coded.items() if 0 < codes.max() + 1 < np.sum(codes >= 0)
    }


def _as_sparse(table: pd.DataFrame) -> sparse.csr_array:
    """NaN stands for a missing value."""
    parts = []
    for _, column in table.items():
        values = column.to_numpy(float, na_value=np.nan)
        at = np.flatnonzero(values)
        parts.append((np.where(np.isinf(values[at]), np.nan, values[at]), at))
    data, rows = (
        np.concatenate([empty, *each])
        for empty, *each in zip((np.empty(0), np.empty(0, int)), *parts, strict=True)
    )
    starts = np.cumsum([0, *(len(at) for _, at in parts)])
    return sparse.csc_array((data, rows, starts), shape=table.shape).tocsr()


def _numeric_parts(values: sparse.csr_array) -> tuple[Ints, dict[str, sparse.csr_array]]:
    """One side's few columns that count on their own, and its vectors of words and of the rest."""
    n, known = values.shape[0], values.copy()
    known.data = np.nan_to_num(known.data)
    filled, negative = (known != 0).sum(axis=0), (known < 0).sum(axis=0)
    is_word = (filled > 0) & (filled <= n / 2) & (negative == 0)
    is_word &= is_word.sum() > NARROW and filled[is_word].mean() < n / 5
    rest = np.flatnonzero((filled > 0) & ~is_word)
    narrow, wide = (rest, rest[:0]) if len(rest) <= NARROW else (rest[:0], rest)
    rarity = sparse.diags_array(np.log((1 + n) / filled[is_word]))
    words, vector = known[:, is_word] @ rarity, _standardised(values[:, wide].toarray())
    return narrow, {"words": _unit_rows(words), "vector": _unit_rows(sparse.csr_array(vector))}


def _standardised(values: Floats) -> Floats:
    table = pd.DataFrame(values)
    return np.nan_to_num(((table - table.mean()) / table.std()).to_numpy(), posinf=0, neginf=0)


def _unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    return (sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ matrix).tocsr()


def _reduced(matrix: sparse.csr_array) -> Floats:
    """Each row keeps its length, or a rare mix of words would end up close to everything."""
    matrix = matrix[:, np.r_[0, np.unique(matrix.indices)]]
    if matrix.shape[1] <= DIMENSIONS:
        return matrix.toarray()
    left, values, _ = leading_singular_vectors(matrix, DIMENSIONS)
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))[:, None]
    return left * values * lengths / (np.linalg.norm(left * values, axis=1, keepdims=True) + 1e-9)


def _likes(embedding: Floats, first: int) -> Ints:
    from sklearn.neighbors import NearestNeighbors

    likes, rng = np.full((len(embedding), LIKES), -1), np.random.default_rng(0)
    described = np.flatnonzero(embedding.any(axis=1))
    if 1 < len(described) <= MOST_COMPARED:
        # Noise breaks ties. The order of the nodes must not: it often follows that of the links.
        points = embedding[described] + rng.normal(0, 1e-4, (len(described), embedding.shape[1]))
        with openmp_threads(), one_blas_thread():
            search = NearestNeighbors(n_neighbors=min(LIKES, len(described) - 1)).fit(points)
            nearest = search.kneighbors(return_distance=False)
        likes[described, : nearest.shape[1]] = first + described[nearest]
    return likes
