"""GraphML, GEXF, GML and node-link JSON. networkx's XML readers lose times and nested graphs."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element, fromstring

from lpr.data.readers.formats import reading
from lpr.data.readers.graphs import Link, from_networkx, from_records, labels_of
from lpr.data.readers.listing import Listing
from lpr.data.readers.options import Options
from lpr.data.readers.pajek import with_labels
from lpr.errors import InputError

NUMERIC = ("int", "integer", "long", "short", "byte", "float", "double", "bigdecimal", "biginteger")
WEIGHT_OR_VALUE = ("weight", "value")


class Keys:
    """The attributes that an XML file declares for its nodes or for its links."""

    def __init__(self, declarations: list[Element], name: str, kind: str) -> None:
        self.known = {
            each.get("id"): (each.get(name) or each.get("id"), each.get(kind, "").lower())
            for each in declarations
        }
        self.defaults = self._typed(
            (each.get("id"), each.findtext("{*}default")) for each in declarations
        )

    def values(self, given: Iterator[tuple[Any, str | None]]) -> dict:
        return self.defaults | self._typed(given)

    def _typed(self, given: Iterator[tuple[Any, str | None]]) -> dict:
        found: dict = {}
        for key, text in given:
            name, kind = self.known.get(key, (key, ""))
            if text and text.strip():
                found[name] = (
                    float(text)
                    if kind in NUMERIC and name not in ("label", "name")
                    else text.strip()
                )
                if kind == "boolean":
                    found[name] = text.strip().lower() in ("true", "1")
        return found


def read_graphml(data: bytes, options: Options) -> Listing:
    """Nested graphs are flattened, as their nodes' ids are unique in the whole file."""
    with reading("GraphML"):
        root = fromstring(data)
        if len(root.findall("{*}graph")) != 1 or root.find(".//{*}hyperedge") is not None:
            raise InputError("It must hold one graph, with no hyperedges.")
        keys = {
            what: Keys(
                [key for key in root.findall("{*}key") if key.get("for", "all") in (what, "all")],
                "attr.name",
                "attr.type",
            )
            for what in ("node", "edge")
        }

        def values(element: Element, what: str) -> dict:
            return keys[what].values(
                (each.get("key"), each.text) for each in element.findall("{*}data")
            )

        nodes = {}
        for node in root.iterfind(".//{*}node"):
            drawn = (node.findtext("{*}data//{*}NodeLabel") or "").strip()  # as yEd writes a label
            nodes[node.attrib["id"]] = ({"label": drawn} if drawn else {}) | values(node, "node")
        links = []
        for graph in root.iterfind(".//{*}graph"):
            default = "true" if graph.get("edgedefault") == "directed" else "false"
            for edge in graph.iterfind("{*}edge"):
                is_directed = edge.get("directed", default) in ("true", "1")
                links.append(
                    Link(
                        edge.attrib["source"],
                        edge.attrib["target"],
                        values(edge, "edge"),
                        is_directed,
                    )
                )
    nodes |= {end: {} for link in links for end in link[:2] if end not in nodes}
    # An id is the label, unless it is the n0, n1, ... that tools make up.
    is_made_up = all(re.fullmatch(r"n\d+(::n\d+)*", node) for node in nodes)
    labels = labels_of(nodes.items()) if is_made_up else dict(enumerate(nodes))
    return with_labels(from_records(nodes, links, options), labels)


def read_gexf(data: bytes, options: Options) -> Listing:
    """As events, a link happens at each of its timestamps, or when each of its spells starts."""
    with reading("GEXF"):
        (graph,) = fromstring(data).findall("{*}graph")
        keys = {
            what: Keys(
                graph.findall(f"{{*}}attributes[@class='{what}']/{{*}}attribute"), "title", "type"
            )
            for what in ("node", "edge")
        }

        def values(element: Element, what: str) -> dict:
            given = element.iterfind("{*}attvalues/{*}attvalue")
            own = {
                name: element.get(name) for name in ("label", "weight") if name in element.attrib
            }
            return (
                keys[what].values(
                    (each.get("for", each.get("id")), each.get("value")) for each in given
                )
                | own
            )

        nodes = {node.attrib["id"]: values(node, "node") for node in graph.iterfind(".//{*}node")}
        edges = graph.findall(".//{*}edge")
        moments = [_moments(edge) for edge in edges]
        is_timed = any(moments) and (
            options.temporal or (options.temporal is None and all(moments))
        )
        links = []
        for edge, when in zip(edges, moments, strict=True):
            is_directed = edge.get("type", graph.get("defaultedgetype")) == "directed"
            records = (
                [{"time": each} for each in when or [""]] if is_timed else [values(edge, "edge")]
            )
            links += [
                Link(edge.attrib["source"], edge.attrib["target"], each, is_directed)
                for each in records
            ]
    options = replace(options, temporal=True) if is_timed else options
    return with_labels(from_records(nodes, links, options), labels_of(nodes.items()))


def _moments(edge: Element) -> list[str]:
    found = []
    for each in edge, *edge.iterfind("{*}spells/{*}spell"), *edge.iterfind("{*}slices/{*}slice"):
        found += [
            each.attrib[name] for name in ("timestamp", "start", "startopen") if each.get(name)
        ]
        found += re.findall(r"[^<\[\]>,\s]+", each.get("timestamps", ""))
        found += re.findall(r"[\[(]\s*([^,\s]+)", each.get("intervals", ""))
    return list(dict.fromkeys(found))


def read_gml(text: str, options: Options) -> Listing:
    import networkx as nx

    with reading("GML"):
        # networkx refuses a repeated link unless the file declares that there may be some.
        text = re.sub(r"\bmultigraph\s+\d", "", text, count=1)
        graph = nx.parse_gml(
            re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1), label=None
        )
    return with_labels(
        from_networkx(graph, options, WEIGHT_OR_VALUE), labels_of(graph.nodes(data=True))
    )


def read_json(text: str, options: Options) -> Listing:
    """Node-link data, as networkx, D3 and Cytoscape write it."""
    with reading("node-link JSON, which has nodes and links or edges"):
        whole = json.loads(text)
        graph = whole.get("elements", whole)
        listed, edges = (
            [each["data"] if "elements" in whole else each for each in part]
            for part in (graph["nodes"], graph["links" if "links" in graph else "edges"])
        )
        nodes = {str(node.get("id", i)): node for i, node in enumerate(listed)}
        if len(nodes) < len(listed):
            raise InputError("Two nodes have one id.")
        ends = [end for edge in edges for end in (edge["source"], edge["target"])]
        known = dict(zip(nodes, nodes, strict=True))
        if not set(map(str, ends)) <= set(known):  # links may also give a node's place, or its name
            by_place = all(isinstance(end, int) for end in ends)
            known = {
                str(i if by_place else each.get("name")): key
                for i, (key, each) in enumerate(nodes.items())
            }
        is_directed = bool(whole.get("directed"))
        links = [
            Link(
                known.get(str(edge["source"]), edge["source"]),
                known.get(str(edge["target"]), edge["target"]),
                edge,
                is_directed,
            )
            for edge in edges
        ]
    has_ids = "elements" not in whole and all("id" in node for node in listed)
    labels = dict(enumerate(nodes)) if has_ids else labels_of(nodes.items())
    return with_labels(from_records(nodes, links, options, WEIGHT_OR_VALUE), labels)
