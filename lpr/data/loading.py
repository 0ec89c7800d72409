"""From whatever the user has to a Network or to Events."""

import os
from dataclasses import replace
from typing import Any, cast

from lpr.data.catalog import catalog
from lpr.data.events import Events
from lpr.data.network import Network
from lpr.data.readers.building import DIRECTION_DROPPED, build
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
    """A network from a catalogue name, a file, a DataFrame, a graph, a matrix or a list of pairs.

    `kind` is "undirected", "directed" or "two-mode". None means two-mode where that is evident,
    and else undirected. `nodes` is a table of attributes indexed by label, its path, or a matrix
    with a row for each node. Two-mode networks take a pair of them, and False leaves out those
    that the source carries. `columns` is (u, v) or (u, v, weight), by name or position. It and
    the arguments after `nodes` are needed only where a reading is in doubt. The error then shows
    the first rows, and the argument for each likely reading.

    >>> load("karate")
    karate: 34 nodes, 78 links
      0 directed links made undirected, 0 repeats merged, 0 self-loops dropped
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
    """Timed events from a catalogue name, an edge list, a DataFrame or a networkx graph.

    `columns` is (u, v, time), by name or position. `kind` is as for `load`, and `time_format` as
    for `strptime`.

    >>> load_events("collegemsg-minutes").n_events
    59835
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
    """Events if the source evidently has times, and otherwise a network."""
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
        check_choice("kind", kind, KINDS)
    found: Network | Events
    if isinstance(source, Network | Events):
        found = source if options.attributes else _without_attributes(source)
        if kind is not None and kind != source.kind:
            found = replace(build(from_loaded(found, kind), kind), name=source.name)
    elif isinstance(source, str) and source in catalog().index:
        listing = read_named(source, options.attributes)
        found = replace(build(listing, kind or catalog().kind[source]), name=source)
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
