"""Pinned downloads: every file is named by repository, commit and sha256."""

import hashlib
import os
from functools import cache
from pathlib import Path

from semparse.errors import DataError

ADDRESS = "https://raw.githubusercontent.com"
REPOSITORIES = {
    "hybrid-tree": "allanj/dep-hybrid-tree/bc1b607cabe7e28271dfa0b7179a63bbd5d380a8",
    "google": "google-research/language/865fae65f63ef7e6b2989d4ff8b47f61750415a8",
    "smt": "jacobandreas/smt-semparse/f1ab0af8f2afc572edda936a6a21e23a6babbe0c",
    "statnlp": "statnlp-research/statnlp-datasets/7c2447d0e939a34a07acb08974b29d31f8b5ccec",
    "ubl": "jimwhite/UBL/6bea73fa49905fd234a2f790081cddccec98a0f5",
    "unimer": "JasperGuo/Unimer/b61e8ed68fdbd934c195fa968445540bfa897f2f",
    "wasp": "zoezou2015/WASP/6a7e04e1a6fbacc5d104ba862ad5b4f131b501c4",
}
_CONNECT_SECONDS, _READ_SECONDS = 5, 30


class PublicFiles:
    """Reads files named `repository/path`, and keeps the checksum of each one read.

    They come from the folder in SEMPARSE_DATA if that is set. Otherwise they download from `address`
    (by default SEMPARSE_DATA_URL, else GitHub) into `cache_folder` (by default the user's cache).
    """

    def __init__(self, address: str | None = None, cache_folder: Path | None = None) -> None:
        self.address = (address or os.environ.get("SEMPARSE_DATA_URL") or ADDRESS).rstrip("/")
        self.cache_folder = cache_folder
        self.checksums: dict[str, str] = {}

    def text(self, name: str) -> str:
        return self.content(name).decode("utf-8-sig")

    def content(self, name: str) -> bytes:
        repository, _, rest = name.partition("/")
        location, checksum = f"{REPOSITORIES[repository]}/{rest}", pinned_checksums()[name]
        folder = os.environ.get("SEMPARSE_DATA")
        path = Path(folder).expanduser() / location if folder else self._download(location, checksum)
        advice = f"SEMPARSE_DATA must hold a copy of {self.address}/{location}; unset it to download instead"
        try:
            content = path.read_bytes()
        except OSError as error:
            raise DataError(f"cannot read {path}: {error.strerror}. {advice}") from error
        if hashlib.sha256(content).hexdigest() != checksum:
            raise DataError(f"{path} does not have the pinned sha256 {checksum}. {advice}")
        self.checksums[location] = checksum
        return content

    def _download(self, location: str, checksum: str) -> Path:
        import pooch
        import requests

        path = (self.cache_folder or Path(pooch.os_cache("semparse"))) / location
        url = f"{self.address}/{location}"
        progress = _Progress(path.name)
        downloader = pooch.HTTPDownloader(progress, 1 << 14, timeout=(_CONNECT_SECONDS, _READ_SECONDS))
        try:
            # pooch checks a temporary file and then renames it, so parallel jobs can share the cache.
            path.parent.mkdir(parents=True, exist_ok=True)
            pooch.retrieve(url, f"sha256:{checksum}", path.name, path.parent, downloader=downloader)
        except (OSError, ValueError) as error:
            unreachable = isinstance(error, requests.ConnectionError | requests.Timeout)
            raise DataError(
                f"cannot download {path.name} from {url}: {'no connection' if unreachable else error}\n"
                f"To work offline, set SEMPARSE_DATA to a copy of another machine's cache. "
                f"It must hold {location} and the corpus's other files"
            ) from error
        finally:
            progress.close()
        return path


@cache
def pinned_checksums() -> dict[str, str]:
    lines = Path(__file__).with_name("checksums.txt").read_text(encoding="utf-8").splitlines()
    return {name: checksum for checksum, name in map(str.split, lines)}


class _Progress:
    """A rich progress bar behind the four members that pooch expects of tqdm."""

    def __init__(self, name: str) -> None:
        from rich.console import Console
        from rich.progress import DownloadColumn, Progress

        console = Console(stderr=True)
        columns = (*Progress.get_default_columns(), DownloadColumn())
        self._bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
        self._task = self._bar.add_task(name)
        self.total = 0

    def update(self, size: int) -> None:
        self._bar.start()
        self._bar.update(self._task, total=self.total or None, advance=size)

    def reset(self) -> None:
        self._bar.reset(self._task)

    def close(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()
