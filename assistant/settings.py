"""Every setting, read once from `POSTCHECK_*` environment variables."""

from pathlib import Path

from platformdirs import user_cache_path, user_data_path
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="POSTCHECK_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("postcheck", appauthor=False))
    cache: Path = Field(default_factory=lambda: user_cache_path("postcheck", appauthor=False))
    mirror: Path | None = None
    embedder: str = "sentence-transformers/all-MiniLM-L6-v2"
