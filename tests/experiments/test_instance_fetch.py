"""tsplib/fetch against a server on loopback. No test reaches the catalogue's real addresses."""

import gzip
import hashlib
import http.server
import socket
import threading
import time

import pytest

from tsplib import catalogue, store
from tsplib.__main__ import main

CONTENT = b"NAME: tiny\nNODE_COORD_SECTION\n1 0 0\n2 3 4\nEOF\n"
PACKED = gzip.compress(CONTENT)
BODIES = {
    "good": CONTENT,
    "good.gz": PACKED,
    "altered": CONTENT.replace(b"3 4", b"3 5"),
    "long": CONTENT * 1000,
    "cut": CONTENT[:20],
    "cut.gz": PACKED[:30],
    "garbled.gz": PACKED[:10] + b"\xff" * 40,
    "page.gz": b"<html>Moved</html>",
    "stalled": b"",
}


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path[1:]
        self.server.requests.append(name)
        if name not in BODIES:
            self.send_error(404)
            return
        self.send_response(200)
        is_broken = name.startswith(("cut", "stalled"))
        self.send_header("Content-Length", str(len(BODIES[name]) + 100 * is_broken))
        self.end_headers()
        self.wfile.write(BODIES[name])
        time.sleep(0.5 * (name == "stalled"))

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.requests = []
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield running
        running.shutdown()


@pytest.fixture
def cached(tmp_path):
    return tmp_path / "cache/emst/sets/tiny.tsp"


@pytest.fixture
def fetch(server, tmp_path, monkeypatch, capsys):
    monkeypatch.delenv("EMST_DATA_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "*")

    def run(address, mirror, *arguments, names=("tiny",), first_port=server.server_port):
        header = catalogue.CATALOGUE.read_text().splitlines()[0].split("\t")
        facts = dict.fromkeys(header, "-") | {
            "collection": "sets",
            "points": "2",
            "bytes": str(len(CONTENT)),
            "sha256": hashlib.sha256(CONTENT).hexdigest(),
            "address": f"http://127.0.0.1:{first_port}/{address}",
            "mirror": f"http://127.0.0.1:{server.server_port}/{mirror}",
        }
        rows = [header, *((facts | {"file": f"sets/{name}.tsp"}).values() for name in names)]
        path = tmp_path / "catalogue.tsv"
        path.write_text("".join("\t".join(row) + "\n" for row in rows))
        return main(["--catalogue", str(path), *arguments]), *capsys.readouterr()

    return run


@pytest.mark.parametrize("address", ["good", "good.gz"])
def test_a_file_is_downloaded_once(fetch, server, cached, address):
    for _ in range(2):
        assert fetch(address, "good") == (0, f"{cached}\n", "")
    assert cached.read_bytes() == CONTENT
    assert server.requests == [address]


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("altered", "wrong checksum"),
        ("long", "wrong checksum"),
        ("cut", "ended after 20"),
        ("cut.gz", "ended before"),
        ("garbled.gz", "decompressing"),
        ("page.gz", "Not a gzipped file"),
        ("absent", "404"),
    ],
)
def test_a_bad_download_is_not_kept_and_the_mirror_is_tried(fetch, cached, address, cause):
    status, paths, message = fetch(address, address)
    assert (status, paths) == (1, "")
    assert "missing tiny" in message and cause in message
    assert not list(cached.parent.glob("*"))
    assert fetch(address, "good")[0] == 0
    assert cached.read_bytes() == CONTENT


def test_a_host_that_refuses_falls_back_to_the_mirror(fetch, cached):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert fetch("good", "good", first_port=deaf.getsockname()[1])[0] == 0
    assert cached.read_bytes() == CONTENT


def test_a_host_that_stalls_is_waited_for_once(fetch, server, monkeypatch):
    monkeypatch.setattr(store, "TIMEOUT_SECONDS", 0.2)
    status, _, message = fetch("stalled", "stalled", names=("a", "b"))
    assert status == 1 and "missing a, b" in message and "timed out" in message
    assert server.requests == ["stalled"]


def test_a_damaged_cache_is_mended(fetch, cached):
    fetch("good", "good")
    cached.write_bytes(BODIES["altered"])
    assert "wrong checksum" in fetch("good", "good", "--offline")[2]
    assert fetch("good", "good")[0] == 0
    assert cached.read_bytes() == CONTENT


def test_offline_gives_what_is_cached_and_names_the_rest(fetch, server, cached):
    fetch("good", "good")
    status, paths, message = fetch("good", "good", "--offline", names=("tiny", "b", "c"))
    assert (status, paths) == (1, f"{cached}\n")
    assert "missing b, c" in message
    assert server.requests == ["good"]


def test_a_data_folder_is_only_read(fetch, server, tmp_path, monkeypatch):
    folder = tmp_path / "my data/sets"
    folder.mkdir(parents=True)
    (folder / "tiny.tsp").write_bytes(CONTENT)
    (folder / "b.tsp").write_bytes(b"other")
    monkeypatch.setenv("EMST_DATA_DIR", str(folder.parent))
    status, paths, message = fetch("good", "good", names=("tiny", "b", "c"))
    assert (status, paths) == (1, f"{folder / 'tiny.tsp'}\n")
    assert "missing b: wrong checksum" in message and "missing c: no such file" in message
    assert (folder / "b.tsp").read_bytes() == b"other"
    assert server.requests == []


def test_an_unknown_name_is_bad_usage(fetch, capsys):
    with pytest.raises(SystemExit, match="2"):
        fetch("good", "good", "tinny")
    assert "'tinny' is neither" in capsys.readouterr().err


def test_the_catalogue_is_consistent():
    instances = catalogue.load()
    assert len({each.name for each in instances}) == len(instances)
    for each in catalogue.select(instances, ["tsplib", "national"]):
        assert each.file.endswith(".vrp") or each.tsplib_length < each.best_tour


@pytest.mark.usefixtures("data_dir")
def test_the_catalogue_matches_the_real_files():
    assert store.Store(offline=True).gather(catalogue.load())[1] == []
