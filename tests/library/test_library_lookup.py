import datetime
import gzip
import json
import ssl

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from library_kit import Handler, WordEmbedder, article, check, in_turn, review

from retrieval.web import FetchFailed, Web, is_public
from tools.lookup.lookup import Lookup

CLAIM = "Ada Lund says the harbour bridge has collapsed"
FINDING = "The picture of the collapsed harbour bridge was digitally altered by a prankster."
MISBEHAVIOURS = {
    "stalls": Handler.stall,
    "throttles": lambda request: request.send(status=429, Retry_After=900),
    "cuts off": lambda request: request.send(b'{"claims": []}' * 9, cut_at=20),
    "loops": lambda request: request.send(status=302, Location=request.path),
    "babbles": lambda request: request.send(b"<html>Maintenance</html>"),
}


@pytest.fixture
def web(site):
    return Web(trusted=[site.url], contact="desk@checks.example")


def lookup_on(site, library, web, key="secret-key", embedder=None):
    endpoints = f"{site.url}/google", f"{site.url}/w/api.php"
    return Lookup(library, embedder or WordEmbedder(), web, key, *endpoints)


@pytest.mark.parametrize(
    "address",
    [
        *["127.0.0.1", "10.1.2.3", "192.168.0.1", "169.254.1.1", "100.64.0.1", "0.0.0.0"],
        *["224.0.0.1", "::1", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1"],
        *["2002:a00:1::", "::10.0.0.1", "ff0e::1"],
    ],
)
def test_addresses_that_are_not_public(address):
    assert not is_public(address)  # Arithmetic only: nothing is contacted.


def test_addresses_that_are_public():
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1", "::ffff:93.184.216.34"]))


def test_a_private_address_is_never_contacted_even_through_a_redirect(web, site, other_site):
    other_site.routes["/"] = b"private"
    by_name = f"http://localhost:{other_site.server_port}/"
    site.routes["/hop"] = lambda request: request.send(status=302, Location=by_name)
    for url in (other_site.url, by_name, f"{site.url}/hop"):
        with pytest.raises(FetchFailed, match="not a public address"):
            web.get(url)
    assert other_site.requests == []


def test_only_http_is_read(web, site, tmp_path):
    (tmp_path / "a.txt").write_text("private")
    file = (tmp_path / "a.txt").as_uri()
    site.routes["/hop"] = lambda request: request.send(status=302, Location=file)
    for url in (file, f"{site.url}/hop", site.url.replace("http", "ftp"), "http://[", ""):
        with pytest.raises(FetchFailed, match=r"Only http|not a web address"):
            web.get(url)


def test_https_checks_the_certificate_against_the_name(site, tmp_path, monkeypatch):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name = x509.Name.from_rfc4514_string("CN=localhost")
    day = datetime.timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), False)
    pem = tmp_path / "site.pem"
    pem.write_bytes(
        builder.sign(key, SHA256()).public_bytes(Encoding.PEM)
        + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    site.socket = context.wrap_socket(site.socket, server_side=True)
    site.routes |= {"/": b"hello", "/drip": Handler.drip}
    named, unnamed = (f"https://{host}:{site.server_port}/" for host in ("localhost", "127.0.0.1"))
    web = Web(trusted=[named, unnamed])
    with pytest.raises(FetchFailed, match="SSL"):
        web.get(named)
    monkeypatch.setattr("requests.certs.where", lambda: str(pem))
    assert web.get(named) == (named, b"hello")
    with pytest.raises(FetchFailed, match=r"SSL|Certificate"):
        web.get(unnamed)
    with pytest.raises(FetchFailed, match="too long"):
        web.get(f"{named}drip", seconds=0.3)


def test_size_and_time_are_limited(web, site):
    packed = gzip.compress(b"0" * 9_000_000)
    site.routes["/bomb"] = lambda request: request.send(packed, Content_Encoding="gzip")
    site.routes["/drip"] = Handler.drip
    with pytest.raises(FetchFailed, match="more than 5,000,000 bytes"):
        web.get(f"{site.url}/bomb")
    with pytest.raises(FetchFailed, match="too long"):
        web.get(f"{site.url}/drip", seconds=0.4)


def test_a_pasted_link_is_read_but_is_no_evidence(site, library, web):
    markup = review(CLAIM, "True", f"{site.url}/post")
    site.routes["/short"] = lambda request: request.send(status=301, Location="/post")
    site.routes["/post"] = article(f"{CLAIM}, café owners say.", markup=markup, title="Bridge")
    site.routes["/empty"] = b"<html><body><script>app()</script></body></html>"
    lookup = lookup_on(site, library, web)
    page = lookup.read_link(f"{site.url}/short")
    assert (page.text, page.title, page.checks) == (f"{CLAIM}, café owners say.", "Bridge", [])
    assert library.status().size == 0
    with pytest.raises(FetchFailed, match="no readable text"):
        lookup.read_link(f"{site.url}/empty")


def test_a_cited_pages_reason_is_read_once_and_kept(site, library, web):
    site.routes["/check"] = article(f"Posts claimed that {CLAIM}.", FINDING)
    cited = check(CLAIM, url=f"{site.url}/check")
    library.add([cited])
    lookup = lookup_on(site, library, web)
    assert lookup.fetch_reason(cited.id) == lookup.fetch_reason(cited.id)
    library.add([cited])
    kept = library.get(cited.id)
    assert (kept.reason, kept.reason_by, len(site.requests)) == (FINDING, "Example Checks", 1)


def test_google_is_paged_and_its_results_are_not_stored(site, library, web):
    def page(request):
        second = request.query.get("pageToken") == "next"
        checked = {"url": f"https://checks.example/{second}", "textualRating": "Mostly false"}
        answer = {"claims": [{"text": CLAIM, "claimant": "Viral post", "claimReview": [checked]}]}
        request.send(json.dumps(answer if second else answer | {"nextPageToken": "next"}).encode())

    site.routes["/google"] = in_turn(lambda request: request.send(status=503, Retry_After=0), page)
    found = lookup_on(site, library, web).fact_checks("bridge & key=other")
    assert [(c.normalised, c.origin, c.claimant) for c in found] == [("false", "online", None)] * 2
    assert site.requests[0].query["query"] == "bridge & key=other"
    assert library.status().size == 0


def test_google_without_a_key_a_match_or_a_good_key(site, library, web, caplog):
    keyless = lookup_on(site, library, web, key=None)
    assert (keyless.fact_checks(CLAIM), site.requests) == ([], [])
    site.routes["/google"] = in_turn(lambda r: r.send(b"{}"), lambda r: r.send(status=400))
    lookup = lookup_on(site, library, web)
    assert (lookup.fact_checks(CLAIM), caplog.text) == ([], "")
    assert lookup.fact_checks(CLAIM) == []
    assert "refused the key" in caplog.text
    assert "Google" in lookup.disclosure and "Google" not in keyless.disclosure


def test_wikipedia_gives_background_on_the_claim_and_its_people(site, library, web, services):
    def pages(request):
        found = [
            {"title": "Harbour Bridge", "extract": "The Harbour Bridge collapsed in 1907."},
            {"title": "Sourdough", "extract": "Sourdough is a bread made by fermentation."},
            {"title": "Bridge", "extract": "Bridge collapse:", "pageprops": {"disambiguation": ""}},
        ]
        if request.query.get("titles") == "Ada Lund":
            found = [{"title": "Ada Lund", "extract": "She is a mayor."}, {"title": "Missing"}]
        request.send(json.dumps({"query": {"pages": found}}).encode())

    site.routes["/w/api.php"] = pages
    passages = lookup_on(site, library, web, embedder=services.embedder).background(CLAIM)
    assert [passage.title for passage in passages] == ["Harbour Bridge", "Ada Lund"]
    assert passages[1].url == f"{site.url}/wiki/Ada_Lund"
    assert "desk@checks.example" in site.requests[0].headers["User-Agent"]


@pytest.mark.parametrize("misbehaviour", MISBEHAVIOURS)
def test_a_failing_service_is_a_notice_without_the_key_or_post(site, library, misbehaviour, caplog):
    site.routes |= dict.fromkeys(["/google", "/w/api.php", "/check"], MISBEHAVIOURS[misbehaviour])
    cited = check(CLAIM, url=f"{site.url}/check")
    library._records.put([cited])
    lookup = lookup_on(site, library, Web(trusted=[site.url], stall_seconds=0.2))
    assert lookup.fact_checks(CLAIM) == lookup.background(CLAIM) == []
    assert lookup.fetch_reason(cited.id) is None
    assert "Google Fact Check Tools was skipped" in caplog.text
    assert "Wikipedia was skipped" in caplog.text
    assert "secret-key" not in caplog.text and "harbour" not in caplog.text
