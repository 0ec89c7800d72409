"""A network with the attributes of `nodes=`, and with the nodes that only they mention."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lpr.compute import Ints
from lpr.data.attributes import Attributes
from lpr.data.labels import PLAIN_INTEGER, as_index, two_sides
from lpr.data.network import Network, counted, from_links
from lpr.data.readers.attributes import features, in_words, take_rows
from lpr.data.readers.node_tables import node_table, spelled
from lpr.data.space import TWO_MODE
from lpr.errors import InputError


class Side(NamedTuple):
    labels: pd.Index  # the network's, and then those that only the table has
    table: pd.DataFrame
    rows: Ints  # each label's row of the table, or -1
    notes: tuple[str, ...] = ()


def with_attributes(net: Network, given: Any, encoding: str) -> Network:
    if net.kind != TWO_MODE:
        side = _side(given, net.nodes, "", encoding)
        nodes, table, notes = side.labels, take_rows(side.table, side.rows), side.notes
        moved, n_left = np.arange(net.n_nodes), 0
    elif isinstance(given, tuple | list) and len(given) == 2:
        left = _side(given[0], net.left, "left ", encoding)
        right = _side(given[1], net.right, "right ", encoding)
        nodes, table = two_sides(left.labels, right.labels), _side_by_side(left, right)
        n_left, notes = len(left.labels), left.notes + right.notes
        moved = np.r_[0 : net.n_left, n_left : n_left + len(net.right)]
    else:
        raise InputError(
            "A two-mode network takes a table for each side, as in nodes=(left, right). "
            "Either may be None."
        )
    if net.node_data:
        own = net.node_data.table.drop(columns=table.columns, errors="ignore")
        rows = pd.Index(moved).get_indexer(np.arange(len(nodes)))
        table = pd.concat([take_rows(own, rows), table], axis=1)
    u, v = net.links()
    grown = from_links(nodes, moved[u], moved[v], net.weight(u, v), net.kind, n_left)
    node_data = None if table.empty else Attributes(table)
    return replace(grown, name=net.name, notes=net.notes + notes, node_data=node_data)


def _side(given: Any, labels: pd.Index, side: str, encoding: str) -> Side:
    if given is None:
        return Side(labels, pd.DataFrame(), np.full(len(labels), -1))
    table = node_table(given, labels, encoding)
    _check_labels(table.index)
    at = _positions(table.index, labels)
    if (at < 0).all():
        raise InputError(
            f"No label in nodes= is a {side}node. It has {table.index[:3].tolist()}, and the "
            f"links have {labels[:3].tolist()}. Index the table by the labels that the links use"
            + (", and give the left side's first." if side else ".")
        )
    new = _like(labels, table.index[at < 0])
    at[at < 0] = len(labels) + np.arange(len(new))
    labels = as_index([*labels, *new]) if new else labels
    _check_labels(labels)
    rows, table = pd.Index(at).get_indexer(np.arange(len(labels))), features(table, table.index)
    counts = (
        f"{counted(len(new), 'node')} with no link added, {np.sum(rows < 0):,} not in the table"
    )
    return Side(labels, table, rows, (f"{side}nodes: {in_words(table)}; {counts}",))


def _check_labels(labels: pd.Index) -> None:
    if labels.hasnans:
        raise InputError("A row of nodes= has no label. Give it one, or drop it.")
    for label in labels[labels.duplicated()][:1].tolist():
        raise InputError(f"nodes= has the label {label!r} twice. Keep one row for each node.")


def _positions(listed: pd.Index, labels: pd.Index) -> Ints:
    """Where each listed label is among the nodes, or -1. Failing the label, its spelling counts."""
    at = labels.astype(object).get_indexer(listed.astype(object))
    free = np.setdiff1d(np.arange(len(labels)), at)
    words = pd.Series(free, [spelled(label) for label in labels[free]])
    position = words[~words.index.duplicated(keep=False)].to_dict()
    at[at < 0] = [position.get(spelled(label), -1) for label in listed[at < 0]]
    _check_labels(labels[at[at >= 0]])
    return at


def _like(labels: pd.Index, new: pd.Index) -> list:
    """New labels in the type of the others, so that a node is asked for in the same way."""
    if labels.dtype.kind in "iu":
        return [int(spelled(x)) if re.fullmatch(PLAIN_INTEGER, spelled(x)) else x for x in new]
    return [str(label) for label in new] if labels.inferred_type == "string" else new.tolist()


def _side_by_side(left: Side, right: Side) -> pd.DataFrame:
    """Each side keeps its own columns, as a user's age is not a film's."""
    first = take_rows(left.table, np.r_[left.rows, np.full(len(right.rows), -1)])
    second = take_rows(right.table, np.r_[np.full(len(left.rows), -1), right.rows])
    shared = first.columns.intersection(second.columns)
    first = first.rename(columns={name: f"left {name}" for name in shared})
    second = second.rename(columns={name: f"right {name}" for name in shared})
    return pd.concat([first, second], axis=1)
