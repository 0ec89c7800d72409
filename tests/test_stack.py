from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from support import candidates_of, random_graph, random_network

import lpr
from lpr.data.attributes import Attributes
from lpr.data.network import from_links
from lpr.data.space import KINDS
from lpr.indices.pairs import Pairs
from lpr.predictors.stack.families import FAMILIES, suitable


def test_the_stack_learns_what_local_indices_miss():
    graph = nx.grid_2d_graph(12, 12)  # no link has a common neighbour
    auc = lpr.evaluate(graph, ["stack", "ra"], test=lpr.split(lpr.load(graph))[0][1]).auc
    assert auc[0] > 0.95 > 0.5 > auc[1]


def described(net):
    """With an attribute of each sort."""
    rng, n = np.random.default_rng(0), net.n_nodes
    table = pd.DataFrame(rng.random((n, 20)) < 0.1).astype(pd.SparseDtype(float, 0))
    table = table.assign(
        team=rng.choice(["a", "b", None], n), age=rng.random(n), size=rng.random(n)
    )
    return replace(net, node_data=Attributes(table))


@pytest.mark.parametrize("kind", KINDS)
def test_a_score_does_not_depend_on_how_its_pair_is_asked(kind):
    net = described(random_network(kind, 1))
    model, (u, v) = lpr.fit(net, "stack"), candidates_of(net)
    scores = pd.Series(model(Pairs(net, u, v)), [u, v])
    assert np.allclose(scores, scores.swaplevel()[scores.index], 1e-13, 0) == (kind != "directed")
    assert np.allclose(model(Pairs(net, u[::17], v[::17])), scores[::17], 1e-13, 0)


def test_the_stack_drops_costly_features_and_says_so():
    assert "diffusion" in lpr.score(lpr.load("karate"), [(0, 33)], "stack").attrs["stack"]
    assert suitable(lpr.load(nx.path_graph(20_000)))[-1] == "short walks"
    assert suitable(lpr.load(nx.star_graph(40_000)))[-1] == "distance"


@pytest.mark.parametrize("family", FAMILIES)
def test_an_ablation_removes_what_it_names_and_nothing_else(family):
    nets = (described(random_network(kind, 1)) for kind in KINDS)
    net = next(each for each in nets if family in suitable(each))
    full, rest = (lpr.Stack(without).fit(net).importance() for without in ([], [family]))
    named = set(full[family].index)
    assert named.isdisjoint(rest.index.get_level_values("feature"))
    assert len(rest) == len(full) - len(named)


def lead(net, family):
    """How much AUC a family adds."""
    auc = lpr.evaluate(net, ["stack", lpr.Stack([family])], test=lpr.split(net, 5)[0][1]).auc
    return auc[0] - auc[1]


def test_the_stack_learns_direction():
    u, v = np.sort(np.array(random_graph(0, 300).edges)).T
    training, test = lpr.split(from_links(pd.RangeIndex(300), v, u, kind="directed"))[0]
    model = lpr.fit(training, "stack")
    forth, back = (lpr.score(training, pairs, model)["stack"] for pairs in (test, test[:, ::-1]))
    assert np.mean(forth > back) > 0.85


def test_the_stack_learns_from_weights():
    # Heavy links keep to a node's own group, and the many light ones are noise.
    groups, noise = nx.planted_partition_graph(10, 20, 0.3, 0, 0), nx.gnm_random_graph(200, 1500, 1)
    nx.set_edge_attributes(groups, 10, "weight")
    noise.add_edges_from(groups.edges(data=True))
    assert lead(lpr.load(noise), "weights") > 0.02


def sparse_groups(kind, sort):
    """Too few links to show the eight groups that they keep to, and an attribute that does."""
    rng, group = np.random.default_rng(0), np.arange(400) % 8
    u, v = rng.integers(200, size=(2, 5000)) + np.array([[0], [200]])
    u, v = u[group[u] == group[v]], v[group[u] == group[v]]
    u, v = u[u >= 16], v[u >= 16]  # the first sixteen have no link
    table = {
        "category": pd.DataFrame({"team": group.astype(str)}),
        "number": pd.DataFrame({"age": group + rng.random(400) / 2}),
        "vector": pd.DataFrame(rng.normal(size=(8, 40))[group] + rng.normal(size=(400, 40))),
        "words": pd.DataFrame(
            rng.random((400, 160)) < 0.3 * (np.arange(160) % 8 == group[:, None])
        ),
    }[sort]
    net = from_links(pd.RangeIndex(400), u, v, None, kind, 200 * (kind == "two-mode"))
    return replace(net, node_data=Attributes(table))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("sort", ["category", "number", "vector", "words"])
def test_attributes_place_a_node_that_has_no_link(kind, sort):
    table = lpr.recommend(sparse_groups(kind, sort), "stack", k=3, nodes=range(16))
    assert len(table) == 48 and np.mean(table.node % 8 == table.candidate % 8) > 0.8


def test_the_users_own_feature_is_learned_from_and_sees_no_hidden_link():
    def same_group(net, u, v):
        return u % 8 == v % 8

    def is_linked(net, u, v):
        return net.linked(u, v)

    net = replace(sparse_groups("undirected", "number"), node_data=None)
    shares = lpr.Stack(extra=[same_group, is_linked]).fit(net).importance()
    assert shares.idxmax() == ("extra", "same_group")
    assert "is_linked" not in shares["extra"]  # it was 0 for every example


def test_the_stacks_probabilities_match_observed_frequencies():
    graph = nx.powerlaw_cluster_graph(700, 8, 0.5, seed=0)
    training, test = lpr.split(lpr.load(graph))[0]
    scores = lpr.score(training, [*test, *nx.non_edges(graph)], ["stack", "cn"])
    scores["is_link"] = scores.index < len(test)
    for band in "stack < 0.003", "0.003 <= stack < 0.03", "stack >= 0.03", "cn == 0", "cn > 1":
        expected, observed = scores.query(band)[["stack", "is_link"]].sum()
        assert observed > 50 and observed == pytest.approx(expected, rel=0.2), band
