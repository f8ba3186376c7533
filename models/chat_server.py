"""A chat model behind the user's own OpenAI-compatible server, with native tool calling."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel

from models.chat import MAX_TOKENS, ChatModel, Message
from models.errors import ModelUnavailable


class ToolCall(BaseModel):
    name: str
    arguments: str  # JSON, as the model wrote it.


class ServedChat(ChatModel):
    def __init__(self, url: str, name: str, key: str | None, timeout: float) -> None:
        self._name = name
        self._timeout = timeout
        self._host = urlsplit(url).netloc.rpartition("@")[2]
        # Without a key of its own the client would send this server the user's OPENAI_API_KEY.
        self._client = openai.OpenAI(
            base_url=url, api_key=key or "none", timeout=timeout, max_retries=0
        )

    def stream(self, messages: Sequence[Message], max_tokens: int = MAX_TOKENS) -> Iterator[str]:
        with self._plain_errors(), self._ask(messages, max_tokens, stream=True) as chunks:
            for chunk in chunks:
                if chunk.choices and (piece := chunk.choices[0].delta.content):
                    yield piece

    def call_tools(
        self, messages: Sequence[Message], tools: Sequence[dict[str, Any]]
    ) -> list[ToolCall]:
        """The calls that the model chooses among `tools`, which are OpenAI function schemas."""
        with self._plain_errors():
            message = self._ask(messages, MAX_TOKENS, tools=tools).choices[0].message
            return [
                ToolCall(name=call.function.name, arguments=call.function.arguments or "{}")
                for call in message.tool_calls or ()
            ]

    def _ask(self, messages: Sequence[Message], max_tokens: int, **options: Any) -> Any:
        return self._client.chat.completions.create(
            model=self._name, messages=messages, max_tokens=max_tokens, temperature=0, **options
        )

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        server = f"Your model server at {self._host}"
        try:
            yield
        except openai.APITimeoutError as error:
            raise ModelUnavailable(f"{server} did not answer in {self._timeout:g} s.") from error
        except openai.APIConnectionError as error:
            raise ModelUnavailable(f"{server} could not be reached. Is it running?") from error
        except openai.APIStatusError as error:
            raise ModelUnavailable(
                f"{server} refused the request for {self._name} (HTTP {error.status_code})."
            ) from error
        except Exception as error:  # A stream that is cut off, or a body of any other shape.
            raise ModelUnavailable(f"{server} sent an answer that could not be read.") from error
