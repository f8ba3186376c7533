import pytest
from drawn import photo, saved, screenshot
from PIL import ImageOps

from retrieval.library import Library
from retrieval.tidy import new_check
from tools.pictures.inspector import Inspector
from tools.pictures.recycled import described_like, filed_with


@pytest.fixture(scope="module")
def library(services, tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("filed"), services.embedder)
    check = new_check(
        "This cat was rescued from last week's flood", rating="False", publisher="You"
    )
    filed = screenshot("Rescued from the flood!", attached=photo("chelsea"))
    library.remember(check, "ana", saved(filed))
    claim = "A photograph shows a shark swimming down a flooded highway after a hurricane"
    library.add([new_check(claim, url="https://example.org/shark", publisher="X", rating="False")])
    return library


@pytest.mark.parametrize(
    "change",
    [lambda cat: cat.resize((300, 200)), lambda cat: cat.crop((60, 20, 400, 280)), ImageOps.mirror],
    ids=["smaller", "cropped", "mirrored"],
)
def test_a_filed_photo_is_known_again(library, change):
    (sighting,) = filed_with(change(photo("chelsea")), library, "ana")
    assert sighting.same_picture
    assert "rescued" in sighting.claim


def test_another_photo_or_another_user_finds_nothing(library):
    assert filed_with(photo("coffee"), library, "ana") == []
    assert filed_with(photo("chelsea"), library, "bo") == []


def test_a_filed_photo_is_a_finding(services, library):
    inspector = Inspector(services.settings.cache, library)
    report = inspector.inspect(services.pictures.read(saved(photo("chelsea"), "JPEG")), "", "ana")
    assert report.findings == ["seen_before"]
    assert all("?" not in link.url for link in report.reverse_search)


def test_a_description_finds_a_lead_that_the_caption_alone_does_not_give(library):
    (lead,) = described_like("a shark swimming on a flooded road", "Houston right now", library)
    assert (lead.url, lead.same_picture) == ("https://example.org/shark", False)
    assert described_like("a man in a suit at a lectern", "Houston right now", library) == []
