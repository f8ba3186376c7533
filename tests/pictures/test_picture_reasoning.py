import base64
import io
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest
import torch
import transformers
from drawn import photo, saved
from PIL import Image

from assistant.settings import Settings
from assistant.wiring import Services
from models.errors import ModelUnavailable
from models.head import softmax
from models.lvlm import SMOLVLM, TransformersLvlm
from models.smolvlm import SmolVlm
from tools.mdrum.description import safe_summary
from training.pictures.frozen_lvlm import FrozenLvlm


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("The photo shows a man at a lectern. He is Joe Biden.", "a man at a lectern"),
        ("The photo shows a crowd with flags in Paris.", "a crowd with flags"),
        ("The photo shows a flooded street in 2017.", "a flooded street"),
        ("The image shows two dogs in front of Big Ben.", "two dogs"),
        ("The photo shows a woman in a red coat, who is hold", "a woman in a red coat"),
        ("The photo shows Donald Trump at a rally.", None),
        ("The photo shows a fake shark on a road.", None),
        ("The photo shows a real and unedited scene.", None),
        ("The photo shows a man named joe.", None),
        ("The photo shows a [link](http://x", None),
        ("The photo shows a shark on a road, which is fake.", "a shark on a road"),
        ("The photo shows a man in a T-shirt, with dark skin.", "a man in a t-shirt"),
        ("The photo shows a woman singing, wearing underwear.", "a woman singing"),
        ("", None),
    ],
)
def test_a_description_names_nothing_and_judges_nothing(written, kept):
    assert safe_summary(written) == kept


@pytest.fixture(scope="module")
def cat(services):
    reading = services.pictures.read(saved(photo("chelsea")))
    return reading, services.pictures.inspect(reading, "", "local")


def test_the_built_in_model_says_what_the_photo_shows(services, cat):
    reading, findings = cat
    report = services.pictures.explain(reading, "", findings)
    assert "cat" in report.description
    assert all(part in report.explanation for part in [report.description, *report.details])
    assert report.findings == findings.findings == []


def test_a_scene_is_described_in_more_than_one_sentence(services):
    reading = services.pictures.read(saved(photo()))
    report = services.pictures.explain(reading, "", services.pictures.inspect(reading, ""))
    assert re.search("astronaut|space ?suit|orange", report.description)
    assert report.details
    assert all(re.fullmatch(r"[A-Z][a-z ,'-]+\.", detail) for detail in report.details)


def test_the_converted_model_agrees_with_the_original(services):
    lvlm, original, picture = SmolVlm(services.settings.cache), FrozenLvlm(), photo("chelsea")
    ours, theirs = (
        np.vstack([lvlm.question(model.view(picture), "What is it?"), lvlm.answer(" It is a")])
        for model in (lvlm, original)
    )
    expected = original.read(torch.from_numpy(theirs)[None])[0][0, 0].numpy()
    in_two_parts = lvlm.read(ours[-3:], lvlm.read(ours[:-3])).logits
    assert np.abs(softmax(in_two_parts) - softmax(expected)).sum() < 0.25


def test_a_served_model_gets_the_photo_and_the_findings_but_cannot_overrule_them(cat):
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            delta = {"content": "The photo shows a tabby cat in London. It is clearly a fake."}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(f"data: {json.dumps({'choices': [{'delta': delta}]})}\n\n".encode())

    reading, findings = cat
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        address = f"http://127.0.0.1:{server.server_port}/v1"
        pictures = Services(Settings(vision_model="llava", vision_server=address)).pictures
        try:
            report = pictures.explain(reading, "", findings)
        finally:
            server.shutdown()
    picture, text = asked[0]["messages"][0]["content"]
    sent = base64.b64decode(picture["image_url"]["url"].partition(",")[2])
    assert Image.open(io.BytesIO(sent)).size == reading.photo.size
    assert "No edit" in text["text"]
    assert report.description == "a tabby cat"
    assert "fake" not in report.explanation


def test_findings_stand_when_the_vision_model_cannot_load(cat, tmp_path):
    reading, findings = cat
    with pytest.raises(ModelUnavailable, match="Could not load the vision model"):
        TransformersLvlm(str(tmp_path)).ask(reading.photo, "What is this?", 4)
    pictures = Services(Settings(vision_model=str(tmp_path))).pictures
    assert pictures.explain(reading, "", findings) == findings


def test_llava_runs_through_transformers(tmp_path):
    tokenizer = transformers.AutoTokenizer.from_pretrained(SMOLVLM)
    tiny = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = transformers.LlavaConfig(
        vision_config=transformers.CLIPVisionConfig(
            image_size=32, patch_size=16, num_hidden_layers=2, **tiny
        ),
        text_config=transformers.LlamaConfig(
            vocab_size=len(tokenizer), num_hidden_layers=1, **tiny
        ),
        image_token_index=tokenizer.convert_tokens_to_ids("<image>"),
    )
    transformers.set_seed(0)
    transformers.LlavaForConditionalGeneration(config).save_pretrained(tmp_path)
    transformers.LlavaProcessor(
        transformers.CLIPImageProcessor(size={"shortest_edge": 32}, crop_size=32),
        tokenizer,
        patch_size=16,
        vision_feature_select_strategy="default",
        num_additional_image_tokens=1,
        chat_template="USER: <image> {{ messages[0].content[1].text }} ASSISTANT:",
    ).save_pretrained(tmp_path)
    lvlm = TransformersLvlm(str(tmp_path))
    written = lvlm.ask(photo("chelsea"), "What is this?", 6)
    assert type(lvlm.model).__name__ == "LlavaForConditionalGeneration"
    assert written.strip()
    assert "What is this" not in written
