"""A folder of instances. Only a file that has the catalogue's checksum is kept or handed out."""

import gzip
import hashlib
import http.client
import os
import tempfile
import urllib.error
import urllib.parse
import urllib.request
import zlib
from collections.abc import Iterable
from pathlib import Path

from .catalogue import Instance

TIMEOUT_SECONDS = 15.0


class UnavailableError(Exception):
    """The instance cannot be had. The message says why."""


def _is_intact(content: bytes, instance: Instance) -> bool:
    return hashlib.sha256(content).hexdigest() == instance.sha256


def _download(address: str, instance: Instance) -> bytes:
    with urllib.request.urlopen(address, timeout=TIMEOUT_SECONDS) as response:
        stream = gzip.GzipFile(fileobj=response) if address.endswith(".gz") else response
        content: bytes = stream.read(instance.size + 1)
    if len(content) < instance.size:
        raise UnavailableError(f"it ended after {len(content)} of {instance.size} bytes")
    if not _is_intact(content, instance):
        raise UnavailableError("wrong checksum")
    return content


def _save(content: bytes, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.write_bytes(content)
        draft.replace(path)


class Store:
    """EMST_DATA_DIR if it is set, which is only read; otherwise a cache that downloads fill."""

    def __init__(self, *, offline: bool = False) -> None:
        given = os.environ.get("EMST_DATA_DIR")
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "emst")
        self.folder = (Path(given) if given else cache).absolute()
        self._no_download = "EMST_DATA_DIR is set" if given else "offline" if offline else None
        # Without a network, each instance would otherwise wait for each of its hosts again.
        self._dead_hosts: dict[str, str] = {}

    def get(self, instance: Instance) -> Path:
        path = self.folder / instance.file
        if path.is_file() and _is_intact(path.read_bytes(), instance):
            return path
        if self._no_download:
            fault = "wrong checksum" if path.is_file() else "no such file"
            raise UnavailableError(f"{fault} in {self.folder} ({self._no_download}: no download)")
        _save(self._download_from_any(instance), path)
        return path

    def _download_from_any(self, instance: Instance) -> bytes:
        faults = []
        for address in instance.addresses:
            host = urllib.parse.urlsplit(address).netloc
            try:
                return self._download_from(host, address, instance)
            except (
                UnavailableError,
                OSError,
                EOFError,
                zlib.error,
                http.client.HTTPException,
            ) as error:
                faults.append(f"{host}: {error}")
        raise UnavailableError("; ".join(faults))

    def _download_from(self, host: str, address: str, instance: Instance) -> bytes:
        if host not in self._dead_hosts:
            try:
                return _download(address, instance)
            except urllib.error.HTTPError:
                raise
            except (urllib.error.URLError, TimeoutError) as error:
                self._dead_hosts[host] = f"unreachable ({getattr(error, 'reason', error)})"
        raise UnavailableError(self._dead_hosts[host])

    def gather(self, instances: Iterable[Instance]) -> tuple[dict[Instance, Path], list[str]]:
        """The files that can be had, and a line for each cause that keeps others missing."""
        paths = {}
        missing: dict[str, list[str]] = {}
        for instance in instances:
            try:
                paths[instance] = self.get(instance)
            except UnavailableError as error:
                missing.setdefault(str(error), []).append(instance.name)
        return paths, [f"missing {', '.join(names)}: {why}" for why, names in missing.items()]
