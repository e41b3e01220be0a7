"""Settings, local copies, and downloads from a stand-in on loopback."""

import hashlib
import json
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from jevc.cases import sources
from jevc.errors import JevcError
from jevc.formats.catalog import SOURCES
from tests.cases.sources.copies import REVISION, phrases, plenty, read, save, settings


class StandIn(BaseHTTPRequestHandler):
    """Serves the folder of copies as the hub would, and by plain path."""

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def do_HEAD(self):
        path = urlsplit(self.path).path
        self.server.asked.append(path)
        body = self.server.pages().get(path)
        self.send_response(self.server.status or (404 if body is None else 200))
        if body is None and not self.server.status:
            self.send_header("X-Error-Code", "EntryNotFound")
        body = body or b""
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return body

    def log_message(self, *_):
        pass


def pages(folder):
    found = {}
    for name, source in SOURCES.items():
        files = {str(p.relative_to(folder / name)): p.read_bytes() for p in (folder / name).rglob("*.*")}
        tree = [{"type": "file", "path": path, "size": len(body), "oid": "0"} for path, body in files.items()]
        info = {"id": source.repository, "sha": REVISION, "siblings": [{"rfilename": path} for path in files]}
        for revision in (REVISION, REVISION[:12]):
            found[f"/api/datasets/{source.repository}/tree/{revision}"] = json.dumps(tree).encode()
            found[f"/api/datasets/{source.repository}/revision/{revision}"] = json.dumps(info).encode()
            start = f"/datasets/{source.repository}/resolve/{revision}" if source.repository else ""
            found |= {f"{start}/{path}": body for path, body in files.items()}
    return found


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    from huggingface_hub import constants, file_download

    server = ThreadingHTTPServer(("127.0.0.1", 0), StandIn)
    server.folder, server.asked, server.status = tmp_path / "copies", [], None
    server.pages = lambda: pages(server.folder)
    address = f"http://127.0.0.1:{server.server_port}"
    for name, value in {
        "ENDPOINT": address,
        "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        "HF_HUB_DISABLE_TELEMETRY": True,
    }.items():
        monkeypatch.setattr(constants, name, value)
        monkeypatch.setattr(file_download, name, value, raising=False)  # older versions keep a copy there
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setitem(
        SOURCES, "chessbench", replace(SOURCES["chessbench"], address=f"{address}/puzzles.csv")
    )
    threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("name", sources.NAMES)
def test_a_download_equals_a_local_copy_and_is_made_once(hub, name):
    plenty(hub.folder, name, 6)
    local = read(name, hub.folder)
    assert not hub.asked
    assert read(name, None) == local
    assert hub.asked
    hub.asked.clear()
    assert read(name, None) == local
    assert not hub.asked


@pytest.mark.parametrize("file", ["test.csv", "data/test-00000-of-00001-abc.parquet"])
@pytest.mark.parametrize("revision", [REVISION, REVISION[:12]])
def test_a_guessed_name_gives_way_to_the_one_test_file(hub, file, revision):
    folder = hub.folder / "patent_phrases"
    save(folder / file, [phrases("cog", 0.75)])
    save(folder / "train.csv", [phrases("wheel", 0.5)])
    for source_dir in (None, hub.folder):
        (situation,) = sources.read("patent_phrases", {"revision": revision}, source_dir)
        assert situation.facts["target"] == "cog"
    assert not any("train" in path for path in hub.asked)
    save(folder / "test.jsonl", [phrases("cog", 0.75)])
    with pytest.raises(JevcError, match="several test files"):
        read("patent_phrases", hub.folder)


@pytest.mark.parametrize("name", ["wice", "sharc", "chessbench"])
@pytest.mark.parametrize("status", [None, 401, 403])
def test_a_source_that_cannot_be_had_is_named_with_what_to_do(hub, name, status):
    hub.status = status
    with pytest.raises(JevcError, match=f'(?s)source "{name}": cannot download .*--source-dir.*DIR/{name}'):
        read(name, None)


def test_an_offline_hub_is_reported(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(JevcError, match="cannot download"):
        read("sharc", None)


def test_a_web_page_is_not_kept_as_the_puzzles(hub):
    (path,) = plenty(hub.folder, "chessbench", 2)
    path.write_text("<html>Sign in to this network</html>")
    with pytest.raises(JevcError, match="a web page"):
        read("chessbench", None)
    plenty(hub.folder, "chessbench", 2)
    assert len(read("chessbench", None)) == 2


def test_a_missing_copy_is_not_downloaded(hub):
    with pytest.raises(JevcError, match=r"test\.jsonl is missing.*hf download tasksource/wice"):
        read("wice", hub.folder)
    assert not hub.asked


@pytest.mark.parametrize("name", ["deepset", "bfcl", "chessbench"])
def test_a_pinned_hash_is_checked(hub, name):
    right = hashlib.sha256(b"".join(path.read_bytes() for path in plenty(hub.folder, name, 4))).hexdigest()
    for source_dir in (None, hub.folder):
        assert sources.read(name, settings(name) | {"sha256": right.upper()}, source_dir)
        with pytest.raises(JevcError, match=f"pins sha256 0+, but .* has {right}"):
            sources.read(name, settings(name) | {"sha256": "0" * 64}, source_dir)


def test_a_missing_extra_is_named(hub, monkeypatch):
    plenty(hub.folder, "chessbench", 2)
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    monkeypatch.setitem(sys.modules, "chess", None)
    monkeypatch.delitem(sys.modules, "jevc.cases.sources.puzzles", raising=False)
    with pytest.raises(JevcError, match=r'pip install "\.\[public\]"'):
        read("wice", None)
    with pytest.raises(JevcError, match=r'pip install "\.\[chess\]"'):
        read("chessbench", None)
    assert not hub.asked


@pytest.mark.parametrize(
    ("name", "given", "message"),
    [
        ("wise", {}, 'Did you mean "wice"'),
        ("../../notes", {}, "not a public source"),
        ("wice", {}, "needs a commit"),
        ("wice", {"revision": "main"}, "a branch or tag can move"),
        ("wice", {"revision": f"{REVISION[:9]}/../x"}, "hex digits"),
        ("wice", {"revision": f"{REVISION[:9]}\n"}, "hex digits"),
        ("wice", {"revision": 1234567}, "in quotes"),
        ("wice", {"revision": REVISION, "sha256": "abc"}, "64 hex digits"),
        ("wice", {"revision": REVISION, "file": "notes.txt"}, 'no setting "file"'),
        ("chessbench", {"address": "elsewhere"}, 'no setting "address"'),
        ("chessbench", {"revision": REVISION}, 'no setting "revision"'),
    ],
)
def test_settings_name_no_path_and_no_address(hub, name, given, message):
    for call in (sources.check, sources.read):
        with pytest.raises(JevcError, match=message):
            call(name, given)
    assert not hub.asked
