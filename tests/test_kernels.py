"""The compiled shortcuts give what NumPy, SciPy, pandas and XGBoost give."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import average_precision_score, roc_auc_score

import lpr
from lpr.data.network import from_links
from lpr.data.readers.cells import split_text
from lpr.indices import solving
from lpr.predictors.models import Trees
from lpr.predictors.stack import model
from lpr.ranking import candidates, nearby


@pytest.mark.parametrize("depth", [1, 3, 7])
def test_trees_predict_what_xgboost_does(depth):
    rng = np.random.default_rng(depth)
    rows = rng.integers(-4, 9, (6001, 6)).astype(np.float32)  # so that many lie on a cut
    trees = Trees(rows, rows[:, 0] * rows[:, 1] > rng.normal(0, 9, len(rows)), depth, 30, 0)
    expected = trees.booster.inplace_predict(rows, predict_type="margin")
    np.testing.assert_allclose(trees.log_odds(rows), expected, atol=1e-6)


@pytest.mark.parametrize("seed", range(12))
def test_scores_of_any_sign_and_spread_are_counted_into_the_right_bins(seed):
    rng = np.random.default_rng(seed)
    pool = rng.normal(seed % 3 - 1, 0.5, 900) * 10.0 ** rng.integers(-50 * (seed % 4), 1, 900)
    scores = rng.choice(np.r_[pool, 1 + 1e-9 * np.arange(200), [0] * (seed % 2 * 99)], 3000)
    scores = -np.abs(scores) if seed == 11 else scores
    is_link = np.arange(3000) < (1, 20, 700)[seed // 4]
    found = lpr.rank_metrics(scores[is_link], scores[~is_link])
    expected = roc_auc_score(is_link, scores), average_precision_score(is_link, scores)
    assert (found["auc"], found["ap"]) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("symmetric", [True, False])
def test_inverses_and_solves_equal_numpys(symmetric, monkeypatch):
    monkeypatch.setattr(solving, "TILE", 16)
    walk = np.random.default_rng(0).random((75, 75)) / 80
    matrix = np.eye(75) - (walk + walk.T if symmetric else walk)
    expected, right = np.linalg.inv(matrix), np.eye(75)[:, :5] * [1, 1, 0, 1e-9, 1]
    np.testing.assert_allclose(solving.invert(matrix.copy(), symmetric), expected, rtol=1e-10)
    solved = solving.solve(sparse.csr_array(matrix), right, symmetric)
    np.testing.assert_allclose(solved, expected @ right, rtol=1e-9)


@pytest.mark.parametrize("k", [1, 4, 50, 400])
def test_the_largest_values_are_those_of_a_stable_sort(k):
    values = np.random.default_rng(k).integers(0, 12, 300) * 1.0
    best = np.argsort(-values, kind="stable")[:k]
    assert nearby._largest(values, k).tolist() == sorted(best[values[best] > 0])


def test_the_overall_list_goes_past_the_end_of_a_nodes_list(monkeypatch):
    graph = nx.compose(nx.gnm_random_graph(900, 1500, seed=0), nx.star_graph(150))
    graph = nx.DiGraph(graph)
    net = lpr.load(graph, kind="directed")
    expected = lpr.top_links(net, "pa", 300)
    monkeypatch.setattr(candidates, "MOST_WORK", 10**5)
    found = lpr.top_links(net, "pa", 300)
    assert "shortlist" in found.attrs and found.u.value_counts().max() > 100
    np.testing.assert_array_equal(found.score, expected.score)


@pytest.mark.parametrize("kind", ["undirected", "directed"])
def test_links_without_weights_are_counted_as_scipy_sums_them(kind):
    u, v = np.random.default_rng(0).integers(0, 900, (2, 120_000)) // [[1], [2]] + 5
    ours, scipys = (from_links(pd.RangeIndex(910), u, v, w, kind) for w in (None, np.ones(len(u))))
    for name in "indptr", "indices", "weights":
        np.testing.assert_array_equal(getattr(ours, name), getattr(scipys, name), strict=True)


@pytest.mark.parametrize("separator", [",", " ", "\t", "¦"])
def test_text_is_cut_as_python_splits_it(separator):
    rng = np.random.default_rng(0)
    letters = [*"ab7é \t", separator, separator, "\n"]
    for size in range(1, 300, 3):
        text = "".join(rng.choice(letters[size % 2 * 4 :] + letters[:3], size))
        rows, expected = split_text(text, separator), {}
        for number, line in enumerate(text.split("\n"), 1):
            cells = [each.strip() for each in line.split(None if separator == " " else separator)]
            while cells and not cells[-1]:
                cells.pop()
            expected |= {number: cells} if cells else {}
        assert {line: rows.row(i) for i, line in enumerate(rows.lines)} == expected


@pytest.mark.parametrize("odd", ["4", "10" * 9, "007", "-3", "10" * 10, "4x"])
def test_numbers_are_labels_in_order_of_appearance_unless_one_is_text(odd, tmp_path):
    (tmp_path / "links.csv").write_text(f"from,to\n30,0\n0,7\n7,{odd}\n")
    expected = ["30", "0", "7", odd]
    expected = expected if odd in ("007", "4x") else list(map(int, expected))
    assert lpr.load(tmp_path / "links.csv").nodes.tolist() == expected


def test_a_table_of_many_words_is_scored_as_a_list_is():
    net = lpr.load("les-miserables")
    pairs = np.tile(net.labelled(*net.links()), (220, 1))
    table = pd.DataFrame(pairs, dtype=net.nodes.dtype)
    pd.testing.assert_frame_equal(lpr.score(net, table, "ra"), lpr.score(net, pairs, "ra"))
    table.iloc[-1, 1] = "Cosete"
    with pytest.raises(lpr.InputError, match="Did you mean 'Cosette'"):
        lpr.score(net, table, "ra")


def test_the_stacks_trees_stay_sound_under_the_offset_of_a_huge_network():
    rng = np.random.default_rng(0)
    rows = rng.random((60_000, 3), np.float32)
    log_odds, offset = 9 + 4 * rows[:, 0], np.log(1e-5 / (0.1 + rows[:, 1]))
    answers = rng.random(len(rows)) < 1 / (1 + np.exp(-log_odds - offset))
    trees = Trees(rows, answers, 7, model.ROUNDS, 0, offset, model.TREES)
    assert np.abs(trees.log_odds(rows) - log_odds).max() < 2
