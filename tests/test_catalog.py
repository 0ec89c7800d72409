import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from support import real

import lpr
from lpr.cli import main
from lpr.data.catalog import catalog, data_folder
from lpr.data.space import KINDS

GOOD = b"*Vertices 3\n*Edges\n1 2\n2 3\n"


@pytest.mark.parametrize(
    "name", catalog().index[(catalog().events == "") & catalog().kind.isin(KINDS)]
)
def test_networks_have_the_catalogues_counts(name):
    net = real(name) if catalog().urls[name] else lpr.load(name)
    assert [str(net.n_nodes), str(net.n_links)] == catalog().loc[name, ["nodes", "links"]].tolist()
    row = catalog().loc[name]
    assert (net.kind, net.n_left) == (row.kind, int(row.left or 0))
    assert (net.node_data is not None) == bool(row.attributes)


def test_cora_has_the_files_links_and_words_and_not_its_classes():
    net, parts = real("cora-ml"), np.load(data_folder() / "cora_ml.npz")
    links, words = (
        sparse.csr_array(tuple(parts[f"{name}.{part}"] for part in ("data", "indices", "indptr")))
        for name in ("adj_matrix", "attr_matrix")
    )
    rows = net.nodes.to_numpy()
    assert (net.adjacency != links[rows][:, rows]).nnz == 0
    assert set(net.attributes.dtypes) == {pd.SparseDtype(float, 0.0)}
    assert (net.attributes.sparse.to_coo() != words[rows]).nnz == 0
    assert lpr.load("cora-ml", nodes=False).node_data is None


def test_gowallas_two_parts_share_their_nodes_and_no_link():
    train, test = real("gowalla-train"), real("gowalla-test")
    assert train.left.equals(pd.RangeIndex(29858)) and train.right.equals(pd.RangeIndex(40981))
    assert test.nodes.equals(train.nodes) and not train.linked(*test.links()).any()
    assert set(train.weights) == {1} and test.linked(*test.pair_positions([(1, 31613)])).all()


def test_similarities_are_attributes_on_request(capsys):
    real("gpcr")
    net = lpr.load("gpcr", nodes=("gpcr-targets", "gpcr-drugs"))
    drugs = pd.read_csv(data_folder() / "gpcr_simmat_dc.txt", sep="\t", index_col=0)
    assert net.attributes.shape == (318, 318)
    assert np.allclose(net.attributes[drugs.columns][95:], drugs.loc[net.right])
    assert main(["data", "gpcr-drugs"]) == 0 and "for nodes=" in capsys.readouterr().out
    with pytest.raises(lpr.InputError, match="Give it as nodes="):
        lpr.load("gpcr-drugs")


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        """The file "flaky" is cut short once, and whole from then on."""
        file = Path(self.directory, self.path[1:])
        if file.name != "flaky" or file.exists():
            return super().do_GET()
        file.write_bytes(GOOD)
        self.send_response(200)
        self.send_header("Content-Length", str(len(GOOD)))
        self.end_headers()
        self.wfile.write(GOOD[:5])


@pytest.fixture
def offer(tmp_path, monkeypatch):
    """Put a data set "tiny" in the catalogue, with these addresses on a loopback server."""
    (tmp_path / "good").write_bytes(GOOD)
    (tmp_path / "wrong").write_bytes(GOOD + b"1 3\n")
    server = HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("LPR_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("time.sleep", lambda seconds: None)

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


def test_a_download_that_breaks_off_is_tried_again(offer):
    path = offer("missing", "flaky")
    assert lpr.load("tiny").n_links == 2
    assert list(path.parent.iterdir()) == [path]


def test_a_set_with_no_address_asks_for_the_users_own_copy(offer):
    path = offer()
    with pytest.raises(lpr.InputError, match=f"own copy of t.net as {path}"):
        lpr.load("tiny")


def test_a_data_folder_that_cannot_be_written_is_named(offer):
    offer("good").parent.touch()
    with pytest.raises(lpr.InputError, match="Set LPR_DATA"):
        lpr.load("tiny")


def test_nothing_depends_on_konects_site():
    assert not catalog().urls.str.startswith("http://konect.cc").any()


def test_a_different_file_is_refused_and_left_alone(offer):
    path = offer("good")
    path.parent.mkdir()
    path.write_text("mine")
    with pytest.raises(lpr.InputError, match="checksum differs"):
        lpr.load("tiny")
    assert path.read_text() == "mine"
