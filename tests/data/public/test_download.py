import hashlib
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from semparse.data.public import PublicFiles, download, load_public
from semparse.errors import DataError

NAME = "wasp/data/facts.txt"
LOCATION = f"{download.REPOSITORIES['wasp']}/data/facts.txt"
CONTENT = b"a fact\n" * 20_000
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture(autouse=True)
def closed_address(monkeypatch):
    """Point the default address at a loopback port that nothing listens on."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        monkeypatch.delenv("SEMPARSE_DATA", raising=False)
        monkeypatch.setenv("SEMPARSE_DATA_URL", address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield address


@pytest.fixture
def original(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "pinned_checksums", lambda: {NAME: CHECKSUM})
    path = tmp_path / "mirror" / LOCATION
    path.parent.mkdir(parents=True)
    path.write_bytes(CONTENT)
    return path


@pytest.fixture
def served(tmp_path, original):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield PublicFiles(f"http://127.0.0.1:{server.server_port}", tmp_path / "cache")
        server.shutdown()


def test_a_download_is_cached(served):
    assert served.content(NAME) == CONTENT
    assert served.checksums == {LOCATION: CHECKSUM}
    assert PublicFiles(cache_folder=served.cache_folder).content(NAME) == CONTENT


def test_a_terminal_shows_progress(served, monkeypatch, capsys):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("TERM", "xterm")
    served.content(NAME)
    printed = capsys.readouterr()
    assert "100%" in printed.err
    assert not printed.out


def test_a_damaged_cache_is_replaced(served):
    served.content(NAME)
    (served.cache_folder / LOCATION).write_bytes(b"damaged")
    assert served.content(NAME) == CONTENT


def test_parallel_downloads_share_the_cache(served):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(served.content, [NAME] * 4)) == [CONTENT] * 4
    assert [path.name for path in (served.cache_folder / LOCATION).parent.iterdir()] == ["facts.txt"]


def test_a_wrong_download_is_refused_and_not_kept(served, original):
    original.write_bytes(b"changed")
    with pytest.raises(DataError, match="SHA256"):
        served.content(NAME)
    assert not list((served.cache_folder / LOCATION).parent.iterdir())


def test_a_file_missing_from_the_server(served, original):
    original.unlink()
    with pytest.raises(DataError, match="404"):
        served.content(NAME)


def test_no_network_names_the_file_its_address_and_the_way_out(tmp_path, closed_address):
    expected = rf"(?s)atis_funql_train.tsv from {closed_address}/JasperGuo.*no connection.*SEMPARSE_DATA"
    with pytest.raises(DataError, match=expected):
        load_public("atis", files=PublicFiles(cache_folder=tmp_path))


def test_a_local_folder_is_used_and_verified(tmp_path, original, monkeypatch):
    monkeypatch.setenv("SEMPARSE_DATA", str(tmp_path / "mirror"))
    assert PublicFiles().content(NAME) == CONTENT
    original.write_bytes(b"changed")
    with pytest.raises(DataError, match="pinned sha256"):
        PublicFiles().content(NAME)
    original.unlink()
    with pytest.raises(DataError, match=r"facts.txt.*SEMPARSE_DATA"):
        PublicFiles().content(NAME)
