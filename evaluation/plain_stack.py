"""What anyone would assemble from the same packages: top three records into a prompted model."""

import re

import prompts
from models.chat import ChatModel
from retrieval.library import Library

VERDICT_WORD = re.compile(r"\b(false|misleading|supported|unverified|true)\b")


def plain_verdict(library: Library, chat: ChatModel, post: str, max_tokens: int = 100) -> str:
    """Has the model write its verdict and reply, and returns the verdict."""
    nearest = sorted(library.search([post], 30)[0], key=lambda hit: -hit.similarity)[:3]
    prompt = prompts.render("plain_stack", post=post, checks=[hit.check for hit in nearest])
    answer = chat.complete([{"role": "user", "content": prompt}], max_tokens)
    word = VERDICT_WORD.search(answer.lower())
    return word[1].replace("true", "supported") if word else "unverified"
