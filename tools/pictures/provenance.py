"""What a file says about its own origin: content credentials (C2PA) and telling metadata."""

import datetime
import io
import json
import textwrap
from contextlib import suppress
from dataclasses import dataclass, field

from PIL import ExifTags, Image

from tools.pictures.record import Credentials

# The IPTC source type; it is also the tail of `compositeWithTrainedAlgorithmicMedia`.
AI_SOURCE = "trainedalgorithmicmedia"
# An unknown or expired certificate says nothing about whether the picture changed.
ABOUT_THE_SIGNER = ("signingCredential.", "timeStamp.", "cawg.", "claimSignature.outsideValidity")
OFFLINE = {"verify": {"remote_manifest_fetch": False, "ocsp_fetch": False}}


@dataclass
class Provenance:
    ai_declared_in: str | None = None
    broken: bool = False
    signed: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def credentials(self) -> Credentials:
        if self.broken:
            return "broken"
        return "ai_declared" if self.ai_declared_in else "intact" if self.signed else "absent"


def read_provenance(data: bytes, stored: Image.Image) -> Provenance:
    provenance = _read_credentials(data, stored)
    if not provenance.ai_declared_in and _metadata_declares_ai(stored):
        provenance.ai_declared_in = "metadata"
    with suppress(Exception):  # Mangled EXIF is common, and tells nothing.
        provenance.notes.extend(_exif_notes(stored.getexif()))
    if getattr(stored, "is_animated", False) and stored.format != "MPO":
        provenance.notes.append("The file has several frames; only the first was examined.")
    return provenance


def _read_credentials(data: bytes, stored: Image.Image) -> Provenance:
    import c2pa

    kind = "jpeg" if stored.format == "MPO" else str(stored.format).lower()
    try:
        with (
            c2pa.Context(c2pa.Settings.from_dict(OFFLINE)) as context,
            c2pa.Reader(f"image/{kind}", io.BytesIO(data), context=context) as reader,
        ):
            store = json.loads(reader.json())
    except c2pa.C2paError:
        unread = b"c2pa.claim" in data or b"dcterms:provenance" in data
        note = "The file refers to content credentials that are online or cannot be read."
        return Provenance(notes=[note] if unread else [])
    results = store.get("validation_results", {}).get("activeManifest", {})
    codes = [failure["code"] for failure in results.get("failure", [])]
    broken = any(not code.startswith(ABOUT_THE_SIGNER) for code in codes)
    declared = AI_SOURCE in json.dumps(store["manifests"]).lower()
    provenance = Provenance("content credentials" if declared else None, broken, signed=True)
    if not broken:
        manifest = store["manifests"].get(store.get("active_manifest"), {})
        signer = _quoted(manifest.get("signature_info", {}).get("issuer", "unnamed"))
        provenance.notes.append(
            f"Its content credentials are intact: the file has not changed since it was signed "
            f"in the name of {signer}. That vouches for neither the signer nor the caption."
        )
    return provenance


def _metadata_declares_ai(stored: Image.Image) -> bool:
    info = stored.info
    return (
        AI_SOURCE in str(info.get("xmp", "")).lower()
        or "Sampler:" in str(info.get("parameters", ""))  # Stable Diffusion's web interface.
        or "KSampler" in str(info.get("prompt", ""))  # ComfyUI.
    )


def _exif_notes(exif: Image.Exif) -> list[str]:
    notes = []
    taken = str(exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.DateTimeOriginal))
    with suppress(ValueError):
        day = datetime.datetime.strptime(taken[:10], "%Y:%m:%d")
        notes.append(f"Its metadata, which anyone can change, dates it {day.day} {day:%b %Y}.")
    software = str(exif.get(ExifTags.Base.Software, ""))
    if software[:1].isalpha():  # Phones write only a version number.
        notes.append(f"It was last saved by {_quoted(software)}, which is no sign of forgery.")
    return notes


def _quoted(text: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return f"“{textwrap.shorten(printable, 60, placeholder='…')}”"
