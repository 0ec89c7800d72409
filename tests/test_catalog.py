import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from support import real

import lpr
from lpr.cli import main
from lpr.data.catalog import catalog

GOOD = b"*Vertices 3\n*Edges\n1 2\n2 3\n"


@pytest.mark.parametrize("name", catalog().query("events == '' and kind != 'attributes'").index)
def test_networks_have_the_catalogues_counts(name):
    net = real(name) if catalog().urls[name] else lpr.load(name)
    assert [str(net.n_nodes), str(net.n_links)] == catalog().loc[name, ["nodes", "links"]].tolist()
    row = catalog().loc[name]
    assert (net.kind, net.n_left) == (row.kind, int(row.left or 0))
    assert (net.node_data is not None) == bool(row.attributes)


@pytest.fixture
def offer(tmp_path, monkeypatch):
    """Put a data set "tiny" in the catalogue, with these addresses on a loopback server."""
    (tmp_path / "good").write_bytes(GOOD)
    (tmp_path / "wrong").write_bytes(GOOD + b"1 3\n")
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("LPR_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def offer(*files):
        urls = " ".join(f"http://127.0.0.1:{server.server_port}/{file}" for file in files)
        row = {"file": "t.net", "kind": "undirected", "sha256": hashlib.sha256(GOOD).hexdigest()}
        catalog().loc["tiny"] = dict.fromkeys(catalog(), "") | row | {"urls": urls}
        return tmp_path / "data/t.net"

    yield offer
    server.shutdown()
    server.server_close()
    catalog.cache_clear()


def test_the_first_address_whose_bytes_match_is_used(offer):
    path = offer("missing", "wrong", "good")
    assert main(["data", "tiny"]) == 0
    assert list(path.parent.iterdir()) == [path]
    offer("missing")
    assert lpr.load("tiny").n_links == 2


def test_a_failed_download_says_which_file_to_put_where(offer):
    path = offer("missing", "wrong")
    with pytest.raises(lpr.InputError, match=f"Get t.net from .* and save it as {path}"):
        lpr.load("tiny")
    assert not list(path.parent.iterdir())


def test_a_different_file_is_refused_and_left_alone(offer):
    path = offer("good")
    path.parent.mkdir()
    path.write_text("mine")
    with pytest.raises(lpr.InputError, match="checksum differs"):
        lpr.load("tiny")
    assert path.read_text() == "mine"
