"""The rival: the chat model, prompted with the same evidence. Code adds its link too."""

from collections.abc import Sequence
from pathlib import Path

import ctranslate2
from transformers import AutoTokenizer

from assistant.settings import Settings
from models.cache import load_converted
from models.chat import Message
from prompts import render
from tools.misinfocorrect.layout import corrected
from tools.misinfocorrect.record import ReplyRequest
from tools.misinfocorrect.voices import VOICES

RIVAL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
MAX_TOKENS = 90
AUDIENCES = {
    "family": "a caring private message to a relative",
    "friend": "a relaxed private message to a friend",
    "public": "a short public reply",
    "note": "a neutral Community Note",
    "moderator": "a calm notice from the moderators",
}


def messages(request: ReplyRequest) -> list[Message]:
    grounds, audience = corrected(request)[0], AUDIENCES[VOICES[request.style]]
    prompt = render("reply_baseline", **vars(grounds), audience=audience)
    return [Message(role="user", content=prompt)]


def prompted_replies(settings: Settings, requests: Sequence[ReplyRequest]) -> list[str]:
    """Greedy, in batches on CTranslate2, which is many times quicker than one at a time."""

    def load(folder: Path) -> ctranslate2.Generator:
        return ctranslate2.Generator(str(folder / "model"), compute_type="int8")

    generator = load_converted(settings.cache, "models.export_chat", RIVAL, load=load)
    tokenizer = AutoTokenizer.from_pretrained(RIVAL)
    prompts = [
        tokenizer.apply_chat_template(messages(each), add_generation_prompt=True, tokenize=False)
        for each in requests
    ]
    results = generator.generate_batch(
        [tokenizer.tokenize(prompt) for prompt in prompts],
        max_batch_size=16,
        max_length=MAX_TOKENS,
        end_token=[tokenizer.eos_token_id],
        include_prompt_in_result=False,
    )
    answers = [tokenizer.decode(each.sequences_ids[0]).strip().strip('"') for each in results]
    return [
        f"{answer} {corrected(request)[0].url}"
        for answer, request in zip(answers, requests, strict=True)
    ]
