"""Sets each finding's threshold on the validation photos, then measures it on the test photos.

python -m training.pictures.calibrate
"""

from functools import partial

import numpy as np
import torch

from models.faces import Pixels
from models.fusion import OUTPUTS, FusionNetwork
from models.text_network import Floats
from tools.mdrum.calibration import CALIBRATION, CHECKS, Check
from tools.mdrum.detector import most_suspect
from tools.pictures.record import Finding
from training.pictures import features, forgeries, hffn
from training.pictures.fusion import labels
from training.pictures.sources import Split

# Under the limits of 2% and 5%, since a few hundred photos fix a threshold only roughly.
FALSE_ALARMS: dict[Finding, float] = {"face_edited": 0.015, "mismatch": 0.03}
UNCLEARED: dict[Finding, float] = {"face_edited": 0.05, "mismatch": 0.1}
WEAR = {"forwarded": (35, 0.8), "enlarged": (75, 1.6)}  # JPEG quality and scale.


def worn(sample: hffn.Sample, wear: str) -> Pixels:
    return forgeries.compress(hffn.render(sample), *WEAR[wear])


def worst_face_logits(split: Split) -> Floats:
    """For each untouched photo with a face, its top score as it is and in every state of wear."""
    logits = []
    for sample in hffn.samples(split):
        if not sample.fake and (known := hffn.pairs_by_id()[sample.source].faces):
            copies = [
                features.scored_faces(
                    f"{sample.picture}-{wear}-known",
                    partial(worn, sample, wear),
                    [face.moved(scale) for face in known],
                )[0]
                for wear, (_, scale) in WEAR.items()
            ]
            copies.append(features.sample_faces(sample)[0])
            if suspect := most_suspect([face for faces in copies for face in faces]):
                logits.append(suspect.logit)
    return np.array(logits, np.float32)


@torch.no_grad()
def scores(split: Split) -> dict[Finding, tuple[Floats, Floats]]:
    """Each finding's logits on untouched pairs, and on pairs that deserve it."""
    samples = [sample for sample in hffn.samples(split) if not sample.forgery]
    inputs, wanted = features.inputs(samples), labels(samples).numpy() > 0
    logits = FusionNetwork.load().mismatch(inputs).numpy()
    column = OUTPUTS.index("mismatch")
    forged = [
        suspect.logit if (suspect := most_suspect(features.sample_faces(sample)[0])) else -np.inf
        for sample in hffn.samples(split)
        if sample.forgery and not sample.text_change
    ]
    return {
        "face_edited": (worst_face_logits(split), np.array(forged, np.float32)),
        "mismatch": (logits[~wanted[:, 0]], logits[wanted[:, column]]),
    }


def calibrate() -> dict[Finding, Check]:
    checks, tested = {}, scores("test")
    for finding, (innocent, _) in scores("validation").items():
        threshold = float(np.quantile(innocent, 1 - FALSE_ALARMS[finding], method="higher"))
        false_alarms, caught = ((logits > threshold).mean() for logits in tested[finding])
        clear_below = float(np.quantile(innocent, 1 - UNCLEARED[finding]))
        uncleared, suspected = ((logits > clear_below).mean() for logits in tested[finding])
        print(f"{finding}: {suspected:.1%} of the test's forgeries are not cleared")
        checks[finding] = Check(
            threshold=round(threshold, 3),
            highest_innocent=round(float(innocent.max()), 3),
            # No few hundred photos can show that a rate is zero.
            false_alarm_rate=round(max(false_alarms, 1 / len(tested[finding][0])), 3),
            caught=round(caught, 3),
            clear_below=round(clear_below, 3),
            uncleared_rate=round(uncleared, 3),
        )
    return checks


if __name__ == "__main__":
    CALIBRATION.write_bytes(CHECKS.dump_json(calibrate(), indent=2) + b"\n")
    print(CALIBRATION.read_text())
