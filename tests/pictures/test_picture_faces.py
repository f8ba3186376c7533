import sys

import numpy as np
import onnx
import pytest
from drawn import photo

from models.errors import ModelUnavailable
from models.faces import TEMPLATE, InsightFace, Mtcnn, similarity_transform

ASTRONAUT = np.asarray(photo())


def test_a_close_up_has_the_same_landmarks_as_the_whole_photo():
    (whole,) = Mtcnn().detect(ASTRONAUT)
    (close,) = Mtcnn().detect(ASTRONAUT[75:175, 175:275])
    assert np.abs(close.moved(by=(175, 75)).landmarks - whole.landmarks).max() < 6


def test_a_missing_pack_is_named(tmp_path):
    with pytest.raises(ModelUnavailable, match="Unpack a pack such as buffalo_l"):
        InsightFace(tmp_path).detect(ASTRONAUT)


def test_a_pack_without_insightface_says_what_to_install(tmp_path, monkeypatch):
    (tmp_path / "det_10g.onnx").touch()
    monkeypatch.setitem(sys.modules, "insightface.model_zoo", None)
    with pytest.raises(ModelUnavailable, match="needs insightface"):
        InsightFace(tmp_path).detect(ASTRONAUT)


def test_alignment_is_insightfaces():
    face_align = pytest.importorskip("insightface.utils.face_align")
    (face,) = Mtcnn().detect(ASTRONAUT)
    ours = similarity_transform(face.landmarks, TEMPLATE * 112)
    assert ours == pytest.approx(face_align.estimate_norm(face.landmarks), abs=0.01)


def write_detector(file):
    """A network with SCRFD's nine outputs, which sees one face at (320, 320) of its input."""
    nodes, outputs = [], []
    for width in (1, 4, 10):
        for stride in (8, 16, 32):
            values = np.zeros((2 * (640 // stride) ** 2, width), np.float32)
            values[2 * (10 * 20 + 10)] = stride == 32
            name, tensor = f"out{width}_{stride}", onnx.numpy_helper.from_array(values)
            nodes.append(onnx.helper.make_node("Constant", [], [name], value=tensor))
            outputs.append(onnx.helper.make_tensor_value_info(name, 1, values.shape))
    image = onnx.helper.make_tensor_value_info("image", 1, (1, 3, 640, 640))
    graph = onnx.helper.make_graph(nodes, "detector", [image], outputs)
    opset = [onnx.helper.make_opsetid("", 13)]
    onnx.save(onnx.helper.make_model(graph, opset_imports=opset, ir_version=8), file)


def test_a_pack_is_loaded_by_insightface(tmp_path):
    pytest.importorskip("insightface")
    write_detector(tmp_path / "det_10g.onnx")
    (face,) = InsightFace(tmp_path).detect(ASTRONAUT)
    assert face.box == pytest.approx(np.array([288, 288, 352, 352]) * 512 / 640)
    assert face.landmarks.shape == (5, 2)


def test_a_damaged_pack_is_named(tmp_path):
    pytest.importorskip("insightface")
    (tmp_path / "det_10g.onnx").write_text("half a download")
    with pytest.raises(ModelUnavailable, match=r"det_10g\.onnx"):
        InsightFace(tmp_path).detect(ASTRONAUT)
