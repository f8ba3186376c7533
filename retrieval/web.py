"""Fetches from the web politely and safely: http(s) to public addresses, within size and time."""

import email.utils
import http.client
import ipaddress
import socket
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urljoin

from requests import certs
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.exceptions import HTTPError
from urllib3.util import Url, parse_url

from models.errors import PostcheckError
from retrieval.downloads import mirror_path

ABOUT = "a personal fact-checking assistant"
MAX_REDIRECTS = 5
MAX_THROTTLES = 2
CHUNK = 1 << 16
PORTS = {"http": 80, "https": 443}
NAT64 = ipaddress.ip_network("64:ff9b::/96")
GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")


class FetchFailed(PostcheckError):
    """Its message names the host but never the query, which may hold a key or a post."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Interrupted(FetchFailed):
    """The server stalled or cut the connection off."""


class Throttled(FetchFailed):
    def __init__(self, host: str, seconds: float) -> None:
        super().__init__(f"{host} is busy and asks to be left alone for {seconds:.0f} seconds.")
        self.seconds = seconds


@dataclass(frozen=True)
class Response:
    url: str  # After redirects.
    status: int
    headers: Mapping[str, str]
    chunks: Iterator[bytes]


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in NAT64 else None
        if inner := ip.ipv4_mapped or ip.sixtofour or translated:
            return is_public(str(inner))
        return ip in GLOBAL_UNICAST and ip.is_global
    return ip.is_global and not ip.is_multicast


def _parse(url: str) -> Url:
    try:
        parts = parse_url(url)
    except HTTPError:
        raise FetchFailed("That is not a web address.") from None
    if parts.scheme not in PORTS or not parts.host or parts.auth:
        raise FetchFailed("Only http and https links, without a password in them, can be read.")
    return parts._replace(port=parts.port or PORTS[parts.scheme])


def _retry_after(value: str) -> float:
    if value.strip().isdecimal():
        return float(value)
    with suppress(ValueError):
        return max(0, email.utils.parsedate_to_datetime(value).timestamp() - time.time())
    return 2


@dataclass(frozen=True)
class Web:
    mirror: Path | None = None  # If set, it is read in place of the network.
    trusted: Iterable[str] = ()  # URLs of the user's own servers, which may be private.
    contact: str | None = None
    stall_seconds: float = 10  # The longest silence.
    patience_seconds: float = 10  # The longest Retry-After that is waited out.

    def get(self, url: str, max_bytes: int = 5_000_000, seconds: float = 20) -> tuple[str, bytes]:
        """The final URL and the body."""
        with self.open(url, {"Accept-Encoding": "gzip"}, max_bytes, seconds) as response:
            return response.url, b"".join(response.chunks)

    @contextmanager
    def open(
        self, url: str, headers: Mapping[str, str], max_bytes: int, seconds: float
    ) -> Iterator[Response]:
        """A response of status 200, or of 206, 304 or 416 where `headers` ask for those."""
        if self.mirror is not None:
            yield self._from_mirror(url, self.mirror)
            return
        deadline = time.monotonic() + seconds
        redirects = throttles = 0
        while True:
            with self._request(url, headers, max_bytes, deadline) as response:
                host, status = _parse(url).host or "", response.status
                conditional = status in (206, 304, 416) and any(h[:3] == "If-" for h in headers)
                if status == 200 or conditional:
                    yield response
                    return
            if status in (301, 302, 303, 307, 308) and "Location" in response.headers:
                redirects += 1
                if redirects > MAX_REDIRECTS:
                    raise FetchFailed(f"{host} redirects too often.")
                try:
                    url = urljoin(url, response.headers["Location"])
                except ValueError:
                    raise FetchFailed(f"{host} redirects to a broken address.") from None
            elif status in (429, 503):
                throttles += 1
                wait = _retry_after(response.headers.get("Retry-After", ""))
                patience = min(self.patience_seconds, deadline - time.monotonic())
                if throttles > MAX_THROTTLES or wait > patience:
                    raise Throttled(host, wait)
                time.sleep(wait)
            else:
                raise FetchFailed(f"{host} answered with error {status}.", status)

    @staticmethod
    def _from_mirror(url: str, mirror: Path) -> Response:
        host = _parse(url).host
        path = mirror_path(url, mirror)
        if path.is_dir():
            path = min(path.glob("index.*"), default=path)
        if not path.is_file():
            raise FetchFailed(f"The mirror {mirror} has no copy of this page of {host}.")

        def chunks() -> Iterator[bytes]:
            with path.open("rb") as file:
                yield from iter(lambda: file.read(CHUNK), b"")

        return Response(url, 200, {}, chunks())

    def _connect(self, parts: Url, timeout: float) -> HTTPConnection:
        """Connects to the very address that was checked, so a second look-up cannot differ."""
        host = (parts.host or "").strip("[]")
        found = socket.getaddrinfo(host, parts.port, type=socket.SOCK_STREAM)
        addresses = [str(entry[4][0]) for entry in found]
        own = any(_parse(url).netloc == parts.netloc for url in self.trusted)
        if not own and not all(map(is_public, addresses)):
            raise FetchFailed(f"{host} is not a public address, so it was not contacted.")
        for address in addresses:
            connection = HTTPConnection(address, parts.port, timeout=timeout)
            if parts.scheme == "https":
                connection = HTTPSConnection(
                    address,
                    parts.port,
                    timeout=timeout,
                    server_hostname=host,
                    ca_certs=certs.where(),
                )
            try:
                connection.connect()
                break
            except (OSError, HTTPError):
                connection.close()
                if address == addresses[-1]:
                    raise
        return connection

    @contextmanager
    def _request(
        self, url: str, headers: Mapping[str, str], max_bytes: int, deadline: float
    ) -> Iterator[Response]:
        parts = _parse(url)
        agent = f"Postcheck ({'; '.join(filter(None, [ABOUT, self.contact]))})"
        name = parts.host if parts.port == PORTS[parts.scheme or ""] else parts.netloc
        too_slow = Interrupted(f"{parts.host} took too long to answer.")

        @contextmanager
        def explained() -> Iterator[None]:
            try:
                yield
            except socket.gaierror:
                raise FetchFailed(f"Cannot find {parts.host}. Is this computer online?") from None
            except (OSError, HTTPError, http.client.HTTPException, ValueError) as error:
                if time.monotonic() >= deadline or "timed out" in str(error):
                    raise too_slow from None
                cause = type(error).__name__
                raise Interrupted(f"The connection to {parts.host} failed ({cause}).") from None
            if time.monotonic() >= deadline:
                raise too_slow

        def chunks() -> Iterator[bytes]:
            size = 0
            with explained():
                for chunk in answer.stream(CHUNK, decode_content=True):
                    size += len(chunk)
                    if size > max_bytes:
                        raise FetchFailed(f"{parts.host} sent more than {max_bytes:,} bytes.")
                    yield chunk

        with ExitStack() as stack:
            with explained():
                timeout = max(0.01, min(self.stall_seconds, deadline - time.monotonic()))
                connection = stack.enter_context(closing(self._connect(parts, timeout)))
                stack.enter_context(_hanging_up_at(deadline, connection.sock))
                sent = {"Host": name or "", "User-Agent": agent, **headers}
                connection.request("GET", parts.request_uri, headers=sent, preload_content=False)
                answer = stack.enter_context(closing(connection.getresponse()))
            yield Response(url, answer.status, answer.headers, chunks())


@contextmanager
def _hanging_up_at(deadline: float, connected: socket.socket) -> Iterator[None]:
    """A time-out alone never stops a server that sends a byte every few seconds."""

    def hang_up() -> None:
        with suppress(OSError):
            socket.socket.shutdown(connected, socket.SHUT_RDWR)

    timer = threading.Timer(deadline - time.monotonic(), hang_up)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
