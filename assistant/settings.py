"""Every setting, read once from `POSTCHECK_*` environment variables."""

from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

FEEDS = (
    "https://fullfact.org/feed/all/",
    "https://www.politifact.com/rss/factchecks/",
    "https://www.factcheck.org/feed/",
    "https://africacheck.org/feed",
    "https://www.snopes.com/feed/",
    "https://leadstories.com/atom.xml",
    "https://storage.googleapis.com/datacommons-feeds/claimreview/latest/data.json",
)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="POSTCHECK_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("postcheck", appauthor=False))
    cache: Path = Field(default_factory=lambda: user_cache_path("postcheck", appauthor=False))
    mirror: Path | None = None
    embedder: str = "sentence-transformers/all-MiniLM-L6-v2"
    # What a sync reads, as a JSON list: ClaimReview feeds, RSS or Atom.
    feeds: tuple[str, ...] = FEEDS
    # Sync once a day while the page is served. It sends nothing about any post.
    daily_sync: bool = True
    # A Chroma server through which a team shares one library, such as http://10.0.0.5:8000.
    chroma_server: str | None = None
    # Lets online look-up ask Google Fact Check Tools.
    google_key: SecretStr | None = None
    # An email or web address that sites such as Wikipedia see, to reach you about your requests.
    contact: str | None = None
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
    # The folder of an unpacked insightface pack, whose detector then finds faces.
    face_pack: Path | None = None
    # Describes photos in SmolVLM's place: a hub name, a folder, or a name on the server.
    vision_model: str | None = None
    # An OpenAI-compatible server that runs `vision_model` and is sent each photo, and its key.
    vision_server: str | None = None
    vision_key: SecretStr | None = None
    # Logins for the page and bearer tokens for the API, each as name:secret,name:secret.
    users: SecretStr | None = None
    tokens: SecretStr | None = None
    # Open the page in a browser when the server starts.
    open_browser: bool = True
