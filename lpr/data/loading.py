"""From whatever the user has to a Network or to Events."""

import os
from dataclasses import replace
from typing import Any, cast

from lpr.data.catalog import catalog
from lpr.data.events import Events
from lpr.data.network import Network
from lpr.data.readers.building import DECLARED, DIRECTION_DROPPED, build
from lpr.data.readers.files import naming
from lpr.data.readers.joining import with_attributes
from lpr.data.readers.named import read_named
from lpr.data.readers.objects import from_loaded
from lpr.data.readers.options import Options
from lpr.data.readers.sources import existing_file, read_file, read_object
from lpr.data.space import KINDS, UNDIRECTED
from lpr.errors import InputError, check_choice


def load(
    source: Any,
    columns: Any = None,
    *,
    kind: str | None = None,
    nodes: Any = None,
    header: bool | None = None,
    shape: str | None = None,
    separator: str | None = None,
    where: Any = None,
    missing: Any = None,
    encoding: str = "utf-8",
) -> Network:
    """Read a network.

    The arguments after `nodes`, and `columns`, are needed only where a reading is in doubt. The
    error then shows the first rows, and the argument for each likely reading.

    Parameters
    ----------
    source : str, path, DataFrame, graph, matrix or list of pairs
        A string is a catalogue name or a file.
    columns : tuple, optional
        (u, v) or (u, v, weight), by name or position.
    kind : {"undirected", "directed", "two-mode"}, optional
        By default two-mode where that is evident, and else undirected. Catalogue names have
        their own.
    nodes : DataFrame, path, matrix or False, optional
        Attributes: a table indexed by label, or a matrix with a row for each node. Two-mode
        networks take a pair of them. False leaves out those that the source carries.
    header : bool, optional
        Whether the first row names the columns.
    shape : {"list", "matrix", "named matrix", "adjacency list"}, optional
        How a table holds the links.
    separator : str, optional
        The character between columns.
    where : str or int, optional
        A column that is 1 for a link and 0 for a non-link.
    missing : str or False, optional
        The word for a missing node, whose rows are passed over. False makes every word a node.
    encoding : str
        The text's encoding.

    Returns
    -------
    Network
        Printing it shows how the source was read.

    Examples
    --------
    >>> lpr.load("karate")
    karate: 34 nodes, 78 links
      0 directed links made undirected, 0 repeats merged, 0 self-loops dropped
    >>> lpr.load([("ann", "bob"), ("bob", "ann")], kind="directed").n_links
    2
    """
    layout = columns, header, shape, separator, where, missing
    options = Options(False, *layout, encoding=encoding, attributes=nodes is not False)
    found = _read(source, kind, options)
    return _with_nodes(_merged(found) if isinstance(found, Events) else found, nodes, encoding)


def load_events(
    source: Any,
    columns: Any = None,
    *,
    kind: str | None = None,
    header: bool | None = None,
    separator: str | None = None,
    where: Any = None,
    missing: Any = None,
    time_format: str | None = None,
    encoding: str = "utf-8",
) -> Events:
    """Read timed events, such as messages.

    Parameters
    ----------
    source : str, path, DataFrame or networkx graph
        A string is a catalogue name or a file with a row for each event.
    columns : tuple, optional
        (u, v, time), by name or position.
    kind, header, separator, where, missing, encoding : optional
        As for `load`.
    time_format : str, optional
        As for `strptime`, such as "%d/%m/%Y". Needed only where the dates are in doubt.

    Returns
    -------
    Events
        In order of time.

    Examples
    --------
    >>> events = lpr.load_events("collegemsg-minutes")
    >>> events.n_nodes, events.n_events, events.when(events.t[0])
    (1899, 59835, '2004-04-15 14:56')
    """
    options = Options(True, columns, header, None, separator, where, missing, time_format, encoding)
    return cast(Events, _read(source, kind, options))


def load_any(
    source: Any,
    temporal: bool | None = None,
    *,
    kind: str | None = None,
    nodes: Any = None,
    **options: Any,
) -> Network | Events:
    """Read events if the source evidently has times, and otherwise a network.

    Parameters
    ----------
    source : str, path, DataFrame, graph, matrix or list of pairs
        As for `load`.
    temporal : bool, optional
        True insists on times, and False leaves a file's times unread.
    kind, nodes : optional
        As for `load`. Events take no `nodes`.
    **options
        Any other argument of `load` or `load_events`.

    Returns
    -------
    Network or Events

    Examples
    --------
    >>> [type(lpr.load_any(name)).__name__ for name in ("karate", "collegemsg-minutes")]
    ['Network', 'Events']
    """
    reading = Options(temporal, attributes=nodes is not False, **options)
    found = _read(source, kind, reading)
    if isinstance(found, Network):
        return _with_nodes(found, nodes, reading.encoding)
    if nodes is None or nodes is False:
        return found
    if temporal is False:
        return _with_nodes(_merged(found), nodes, reading.encoding)
    raise InputError(
        f"{found.name} has times, and events take no attributes. Leave out nodes=, or read it as "
        "a network with temporal=False."
    )


def _read(source: Any, kind: str | None, options: Options) -> Network | Events:
    if kind is not None:
        check_choice("kind", kind, (*KINDS, DECLARED))
    found: Network | Events
    if isinstance(source, Network | Events):
        found = source if options.attributes else _without_attributes(source)
        if kind in KINDS and kind != source.kind:
            found = replace(build(from_loaded(found, kind), kind), name=source.name)
    elif isinstance(source, str) and source in catalog().index:
        listing = read_named(source, options.attributes)
        found = replace(
            build(listing, kind if kind in KINDS else catalog().kind[source]), name=source
        )
    elif isinstance(source, str | os.PathLike):
        with naming(path := existing_file(source)):
            found = replace(build(read_file(path, options), kind), name=path.name)
    else:
        found = build(read_object(source, options), kind)
    if options.temporal and isinstance(found, Network):
        raise InputError(f"{found.name} has no times. Read it with lpr.load.")
    return found


def _with_nodes(net: Network, nodes: Any, encoding: str) -> Network:
    return net if nodes is None or nodes is False else with_attributes(net, nodes, encoding)


def _without_attributes(data: Network | Events) -> Network | Events:
    if isinstance(data, Events) or data.node_data is None:
        return data
    return replace(data, node_data=None, notes=(*data.notes, "attributes left out"))


def _merged(events: Events) -> Network:
    net = events.network()
    return replace(net, notes=(*net.notes, DIRECTION_DROPPED)) if net.kind == UNDIRECTED else net
