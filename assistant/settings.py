"""Every setting, read once from `POSTCHECK_*` environment variables."""

from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="POSTCHECK_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("postcheck", appauthor=False))
    cache: Path = Field(default_factory=lambda: user_cache_path("postcheck", appauthor=False))
    mirror: Path | None = None
    embedder: str = "sentence-transformers/all-MiniLM-L6-v2"
    # Answers free-form questions: a hub name, a folder, or the model's name on `chat_server`.
    chat_model: str = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
    # `auto` is transformers where there is CUDA or Apple silicon, and CTranslate2 elsewhere.
    chat_runtime: Literal["auto", "ctranslate2", "transformers"] = "auto"
    # An OpenAI-compatible server, such as http://localhost:11434/v1, and its key.
    chat_server: str | None = None
    chat_key: SecretStr | None = None
    # Seconds to wait for that server.
    chat_timeout: float = 60
    # `server` lets the served model choose each turn's tool, in the classifier's place.
    planner: Literal["classifier", "server"] = "classifier"
