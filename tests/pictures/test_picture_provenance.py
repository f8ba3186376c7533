import datetime
import io
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import c2pa
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from drawn import photo, saved
from PIL import ExifTags, Image, PngImagePlugin

from tools.pictures.decoding import open_picture
from tools.pictures.provenance import read_provenance

CAT = photo("chelsea").resize((160, 106))
SOURCES = "http://cv.iptc.org/newscodes/digitalsourcetype/"


def provenance(data):
    return read_provenance(data, open_picture(data))


def certificate(key):
    issuer_key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    builder = x509.CertificateBuilder(
        x509.Name.from_rfc4514_string("CN=Root,O=Test Root"),
        x509.Name.from_rfc4514_string("CN=Camera,O=Test Cameras"),
        key.public_key(),
        1,
        now - datetime.timedelta(1),
        now + datetime.timedelta(1),
    )
    for extension in [
        x509.BasicConstraints(False, None),
        x509.KeyUsage(True, *[False] * 8),
        x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.EMAIL_PROTECTION]),
        x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()),
    ]:
        builder = builder.add_extension(extension, critical=False)
    return builder.sign(issuer_key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


def signed(source):
    key = ec.generate_private_key(ec.SECP256R1())
    signer = c2pa.Signer.from_callback(
        lambda data: key.sign(data, ec.ECDSA(hashes.SHA256())),
        c2pa.C2paSigningAlg.ES256,
        certificate(key).decode(),
    )
    actions = [{"action": "c2pa.created", "digitalSourceType": SOURCES + source}]
    manifest = {"assertions": [{"label": "c2pa.actions", "data": {"actions": actions}}]}
    out = io.BytesIO()
    c2pa.Builder(manifest).sign(signer, "image/jpeg", io.BytesIO(saved(CAT, "JPEG")), out)
    return out.getvalue()


def test_absent_credentials_mean_nothing():
    found = provenance(saved(CAT, "JPEG"))
    assert (found.credentials, found.notes) == ("absent", [])


def test_an_unknown_signer_is_intact_but_not_vouched_for():
    found = provenance(signed("digitalCapture"))
    assert found.credentials == "intact"
    assert "Test Cameras" in found.notes[0]
    assert "neither the signer" in found.notes[0]


def test_declared_ai_is_a_finding(services):
    pictures = services.pictures
    report = pictures.inspect(pictures.read(signed("trainedAlgorithmicMedia")), "", "local")
    assert (report.credentials, report.findings) == ("ai_declared", ["ai_declared"])
    assert "No edit found" not in report.explanation


def test_a_change_after_signing_breaks_the_credentials():
    data = bytearray(signed("digitalCapture"))
    data[-40] = 1 if data[-40] != 1 else 2
    assert provenance(bytes(data)).credentials == "broken"


def test_credentials_kept_online_are_not_fetched():
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        xmp = (
            '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/'
            '22-rdf-syntax-ns#"><rdf:Description xmlns:dcterms="http://purl.org/dc/terms/" '
            f'dcterms:provenance="http://127.0.0.1:{server.server_port}/m"/></rdf:RDF></x:xmpmeta>'
        )
        try:
            found = provenance(saved(CAT, "JPEG", xmp=xmp.encode()))
        finally:
            server.shutdown()
    assert not asked
    assert "online" in found.notes[0]


@pytest.mark.parametrize("generator", ["iptc", "stable diffusion"])
def test_metadata_can_declare_ai(generator):
    text = PngImagePlugin.PngInfo()
    if generator == "iptc":
        text.add_itxt("XML:com.adobe.xmp", f"<a>{SOURCES}compositeWithTrainedAlgorithmicMedia</a>")
    else:
        text.add_text("parameters", "a cat\nSteps: 20, Sampler: Euler a, Seed: 4")
    assert provenance(saved(CAT, pnginfo=text)).ai_declared_in == "metadata"


def test_an_editor_and_a_date_are_noted_without_an_accusation():
    exif = Image.Exif()
    exif[ExifTags.Base.Software] = "GIMP 2.10"
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2014:03:09 10:00:00"
    found = provenance(saved(CAT, "JPEG", exif=exif))
    assert found.credentials == "absent"
    assert "9 Mar 2014" in found.notes[0]
    assert "GIMP 2.10" in found.notes[1]
