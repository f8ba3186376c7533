"""Measures M-DRUM's detector: faces, mismatch, false alarms, the benchmark and its ablation.

python -m evaluation.pictures [faces] [mismatch] [alarms] [benchmark]
"""

import csv
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import cv2
import numpy as np
import torch
from PIL import Image
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from torchvision.ops import box_iou

from assistant.settings import Settings
from models.embedder import Embedder
from models.faces import Mtcnn, Pixels, aligned_crop
from models.fusion import OUTPUTS, FusionNetwork, Inputs
from tools.mdrum.calibration import checks
from tools.mdrum.detector import find_faces, network_inputs
from training.pictures import calibrate, features, fusion, hffn
from training.pictures.sources import data_folder, dfdc_portraits, kept, load_pixels, news_pairs

FACEFORENSICS = "mudouble/FaceForensics-Detection_Website/0f59c2fcd368af257f72a0fb3c485552107cb327"
CIPLAB = "miguel-kjh/fake-face-detector/badc5480607629f3b7915f41121818d28386b1b2"
VERITE = "nhatkhangcs/image-text-verification/e0495424fae8d12c432942193168d7a137e5a22b/VERITE"


def auc(innocent: Sequence[float] | Pixels, guilty: Sequence[float] | Pixels) -> str:
    labels = [0] * len(innocent) + [1] * len(guilty)
    return f"{roc_auc_score(labels, [*innocent, *guilty]):.3f} ({len(innocent)} + {len(guilty)})"


def _unseen_crops() -> dict[str, list[Pixels]]:
    def frames() -> Iterator[tuple[str, Pixels]]:
        for file in sorted(data_folder(FACEFORENSICS).rglob("*.mp4")):
            video = cv2.VideoCapture(str(file))
            for number in range(0, 240, 40):
                video.set(cv2.CAP_PROP_POS_FRAMES, number)
                yield file.parents[2].name, video.read()[1][..., ::-1]
        for file in sorted(data_folder(CIPLAB).rglob("*.jpg")):
            yield file.parent.name, load_pixels(file)

    crops, finder = defaultdict(list), Mtcnn(smallest_face=50)
    for group, pixels in frames():
        for face in find_faces(Image.fromarray(pixels), finder)[:1]:
            crops[group].append(aligned_crop(np.ascontiguousarray(pixels), face.landmarks))
    return dict(crops)


def faces() -> None:
    crops = kept("unseen-faces", _unseen_crops)
    for face in dfdc_portraits():
        if face.split == "test":
            group = "DFDC fake" if face.fake else "DFDC real"
            crops.setdefault(group, []).append(aligned_crop(face.pixels, face.face.landmarks))
    encoder, _ = features.face_encoder()
    logits = {
        group: [float(encoder.encode([crop])[1][0]) for crop in members]
        for group, members in crops.items()
    }
    print("face AUC, DFDC:", auc(logits["DFDC real"], logits["DFDC fake"]))
    for way in ("Deepfakes", "FaceSwap", "Face2Face", "NeuralTextures"):
        print(f"face AUC, FF++ {way}:", auc(logits["youtube"], logits[way]))
    print("face AUC, CIPLAB:", auc(logits["real"], logits["fake"]))


def _report_mismatch(name: str, true: Inputs, wrong: Inputs) -> None:
    network = FusionNetwork.load()
    ours = [network.mismatch(side).numpy() for side in (true, wrong)]
    plain = [-(side.image * side.text).sum(-1).numpy() for side in (true, wrong)]
    flagged = [(side > checks()["mismatch"].threshold).mean() for side in ours]
    print(f"mismatch AUC, {name}: {auc(*ours)}; SigLIP alone {auc(*plain)}")
    print(f"  flagged: {flagged[0]:.1%} of true pairs, {flagged[1]:.1%} of wrong ones")


@torch.no_grad()
def mismatch() -> None:
    real = [sample for sample in hffn.samples("test") if not sample.fake]
    headlines = [pair.headline for pair in news_pairs()]
    meanings = Embedder(Settings().cache).embed(headlines)
    nearest = dict(zip(headlines, np.argsort(-meanings @ meanings.T)[:, 1], strict=True))
    similar = [
        one.model_copy(update={"headline": headlines[nearest[one.headline]]}) for one in real
    ]
    random = [sample for sample in hffn.samples("test") if sample.kind == "out_of_context"]
    _report_mismatch("a random headline", features.inputs(real), features.inputs(random))
    _report_mismatch("the most similar headline", features.inputs(real), features.inputs(similar))

    pairs = defaultdict(list)
    with (data_folder(VERITE) / "VERITE.csv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table):
            file = data_folder(VERITE) / row["image_path"]
            if file.exists() and row["label"] != "miscaptioned":
                name, pixels = f"verite-{file.stem}", partial(load_pixels, file)
                seen, text = features.seen(name, pixels), features.read(row["caption"])
                scored, size = features.scored_faces(name, pixels)
                pairs[row["label"]].append(network_inputs(seen, text, scored, size))
    _report_mismatch(
        "VERITE", *(features.stacked(pairs[key]) for key in ("true", "out-of-context"))
    )


def findings(network: FusionNetwork, inputs: Inputs) -> dict[str, Pixels]:
    """Which samples get each finding, as the product decides it."""
    logits = {"mismatch": network.mismatch(inputs).numpy()}
    logits["face_edited"] = np.where(inputs.face_box.any(-1), inputs.face[:, -1], -np.inf)
    return {finding: logits[finding] > check.threshold for finding, check in checks().items()}


@torch.no_grad()
def alarms() -> None:
    real = [sample for sample in hffn.samples("test") if not sample.fake][::2]
    rows = []
    for sample in real:
        name, pixels = f"{sample.picture}-forwarded", partial(calibrate.worn, sample, "forwarded")
        seen, text = features.seen(name, pixels), features.read(sample.headline)
        rows.append(network_inputs(seen, text, *features.scored_faces(name, pixels)))
    for name, inputs in (("real", features.inputs(real)), ("recompressed", features.stacked(rows))):
        found = findings(FusionNetwork.load(), inputs)
        print(
            f"{len(real)} {name} photos:", {key: f"{one.mean():.1%}" for key, one in found.items()}
        )


def _headline_only(train: Sequence[hffn.Sample], test: Sequence[hffn.Sample], kind: str) -> Pixels:
    embedder, chosen = Embedder(Settings().cache), _paired(train, kind)
    model = LogisticRegression().fit(
        embedder.embed([train[row].headline for row in chosen]), [train[row].fake for row in chosen]
    )
    return np.asarray(model.decision_function(embedder.embed([one.headline for one in test])))


def _paired(samples: Sequence[hffn.Sample], kind: str) -> list[int]:
    """The rows of one kind of fake, and of the real pairs that they were made from."""
    sources = {sample.source for sample in samples if sample.kind == kind}
    return [
        row
        for row, sample in enumerate(samples)
        if sample.source in sources and sample.kind in (kind, "real")
    ]


def benchmark() -> None:
    train, test = fusion.training_samples(), hffn.samples("test")
    inputs, network = features.inputs(test), FusionNetwork.load()
    fake, kinds = np.array([one.fake for one in test]), np.array([one.kind for one in test])
    with torch.no_grad():
        prediction, found = network(inputs), np.any([*findings(network, inputs).values()], axis=0)
    logits = prediction.logits.numpy()
    said = logits[:, 0] > 0
    print(f"all {len(test)} samples: accuracy {(said == fake).mean():.3f}")
    groups = {"all types": np.ones_like(fake)}
    groups["face and out of context"] = np.isin(
        kinds, ["real", "face_swap", "face_edit", "out_of_context"]
    )
    groups |= {kind: np.isin(kinds, ["real", kind]) for kind in sorted(set(kinds) - {"real"})}
    for way in hffn.FORGERIES:
        groups[way] = np.array(
            [(one.forgery or way) == way and not one.text_change for one in test]
        )
    for domain in sorted({one.domain for one in test}):
        groups[domain] = np.array([one.domain == domain for one in test])
    for name, rows in groups.items():
        head, product = (balanced_accuracy_score(fake[rows], one[rows]) for one in (said, found))
        print(
            f"balanced accuracy, {name} ({fake[rows].sum()} fakes): {head:.3f}; "
            f"by findings {product:.3f}"
        )
    forged = np.isin(kinds, ["face_swap", "face_edit"])
    overlap = box_iou(prediction.box[forged], fusion.boxes(test)[forged]).diagonal()
    print(f"box IoU: {overlap.mean():.3f}")
    for kind, output in (
        ("reversed_headline", "text_altered"),
        ("replaced_entity", "entity_replaced"),
        ("out_of_context", "mismatch"),
    ):
        pairs = np.array(_paired(test, kind))
        sides = (pairs[~fake[pairs]], pairs[fake[pairs]])
        for name, scores in (
            ("M-DRUM", logits[:, OUTPUTS.index(output)]),
            ("headline only", _headline_only(train, test, kind)),
        ):
            print(f"AUC, {kind}, {name}:", auc(*(scores[side] for side in sides)))
    training = features.inputs(train)
    for part in fusion.PARTS:
        ablated = fusion.train(train, fusion.without(training, part))
        said = (ablated(fusion.without(inputs, part)).logits[:, 0] > 0).numpy()
        print(f"balanced accuracy, no {part}: {balanced_accuracy_score(fake, said):.3f}")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (faces, mismatch, alarms, benchmark)}
    for chosen in sys.argv[1:] or measures:
        measures[chosen]()
