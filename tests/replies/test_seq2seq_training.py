import pytest
import torch
from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration

from models.adapters import merge_adapter
from models.seq2seq import FLAN_T5
from tools.misinfocorrect.policy import from_marks, to_marks
from training.seq2seq import Group, Tuner

GROUP = Group("Is it raining?", [("short:", "No."), ("long:", "It is not raining today.")])


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("t5")
    torch.manual_seed(0)
    config = T5Config(
        d_model=16, d_kv=8, d_ff=32, num_layers=1, num_heads=2, decoder_start_token_id=0
    )
    T5ForConditionalGeneration(config).save_pretrained(folder)
    AutoTokenizer.from_pretrained(FLAN_T5).save_pretrained(folder)
    return str(folder)


def test_targets_that_share_a_row_do_not_see_each_other(tiny):
    tuner = Tuner(tiny)
    alone = tuner.log_probabilities(Group(GROUP.source, GROUP.targets[1:]))[0]
    assert torch.allclose(tuner.log_probabilities(GROUP)[1], alone, atol=1e-4)


def test_the_saved_adapter_holds_what_was_learned(tiny, tmp_path):
    file = tmp_path / "adapter.safetensors"
    tuner, resumed, merged = Tuner(tiny), Tuner(tiny), Tuner(tiny)
    before = tuner.likelihood_loss(GROUP).item()
    tuner.fit([GROUP], tuner.likelihood_loss, file, epochs=24, rate=0.03)
    after = tuner.likelihood_loss(GROUP).item()
    assert after < before - 0.3
    resumed.resume(file)
    merged.model = merged.model.unload()
    merge_adapter(merged.model, file)
    for each in (resumed, merged):
        assert each.likelihood_loss(GROUP).item() == pytest.approx(after, abs=0.02)


def test_placeholders_survive_and_control_tokens_stay_text(tiny):
    vocabulary = Tuner(tiny).vocabulary
    text = "[checker] rated {the story about Munoz’s post} [rating]."
    ids = vocabulary.ids(to_marks(text.replace("Munoz’s", "Muñoz’s 😀")) + " </s>")
    assert vocabulary.end not in ids
    assert from_marks(vocabulary.text(vocabulary.tokens(ids))).startswith(text)
