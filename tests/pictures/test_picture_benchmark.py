import numpy as np
import pytest
import torch
from drawn import photo

from models.faces import FoundFace
from models.fusion import Prediction
from training.pictures import hffn
from training.pictures.fusion import detection_loss
from training.pictures.sources import NewsPair

FACE = FoundFace(
    np.float32([178, 62, 270, 178]),
    np.float32([(204, 101), (247, 103), (224, 127), (203, 141), (245, 143)]),
)


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    photo().save(file := tmp_path / "photo.png")
    names = ["Ana Ruiz", "Bob Chen"] * 2
    verbs = [("wins", "lost"), ("lost", "wins"), ("wins", "lost"), ("wins", "lost")]
    pairs = [
        NewsPair(f"{row}A", file, f"{name} {verb} vote {row}", ("train", "test")[row // 2], [FACE])
        for row, (name, (verb, _)) in enumerate(zip(names, verbs, strict=True))
    ]
    notes = {
        pair.id: hffn.Annotation(
            id=pair.id,
            domain="politics",
            entity={"start": 0, "end": 8},
            reversal={"start": 9, "end": 13, "words": opposite},
        )
        for pair, (_, opposite) in zip(pairs, verbs, strict=True)
    }
    monkeypatch.setattr(hffn, "news_pairs", lambda: pairs)
    monkeypatch.setattr(hffn, "pairs_by_id", lambda: {pair.id: pair for pair in pairs})
    monkeypatch.setattr(hffn, "annotations", lambda: notes)


def test_every_type_is_built_and_the_test_keeps_its_own_ways(corpus):
    train = hffn.samples("train")
    headlines = {sample.kind: sample.headline for sample in train if sample.source == "0A"}
    assert headlines == {
        "real": "Ana Ruiz wins vote 0",
        "face_swap": "Ana Ruiz wins vote 0",
        "face_edit": "Ana Ruiz wins vote 0",
        "out_of_context": "Bob Chen lost vote 1",
        "reversed_headline": "Ana Ruiz lost vote 0",
        "replaced_entity": "Bob Chen wins vote 0",
        "face+reversed_headline": "Ana Ruiz lost vote 0",
        "face+replaced_entity": "Bob Chen wins vote 0",
    }
    assert {sample.forgery for sample in train} == {None, "blend_swap", "part_edit"}
    assert not {one.source for one in train} & {one.source for one in hffn.samples("test")}


def test_a_word_is_put_in_no_more_often_than_it_is_taken_out(corpus):
    everything = hffn.samples("train") + hffn.samples("test")
    assert [one.source for one in everything if one.kind == "reversed_headline"] == ["0A", "1A"]


@pytest.mark.parametrize("forgery", hffn.FORGERIES)
def test_a_forgery_differs_from_its_original_only_at_the_face(corpus, monkeypatch, forgery):
    donor = hffn.Portrait(np.asarray(photo("chelsea")), FACE.moved(1.2), "test")
    monkeypatch.setattr(hffn, "_donors", lambda split: [donor])
    real = hffn.samples("test")[0]
    changed = hffn.render(real) != hffn.render(real.model_copy(update={"forgery": forgery}))
    assert changed[62:178, 178:270].mean() > 0.05
    assert not changed[230:].any()


def test_the_box_losses_count_only_for_forged_faces():
    def loss(found, forged):
        wanted = torch.tensor([[forged, forged, 0.0, 0, 0]])
        prediction = Prediction(torch.zeros(1), torch.zeros(1, 5), torch.tensor([found]))
        return float(detection_loss(prediction, wanted, torch.tensor([[0.0, 0, 0.5, 0.5]])))

    right, apart = [0.0, 0, 0.5, 0.5], [0.5, 0.5, 1.0, 1.0]
    assert loss(apart, 1) - loss(right, 1) == pytest.approx(0.5 + 1.5, abs=1e-4)  # L1 and GIoU.
    assert loss(apart, 0) == loss(right, 0)
