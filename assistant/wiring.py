"""Builds each part of the product from the settings, when it is first needed."""

from typing import TYPE_CHECKING

from assistant.answer.authorities import Authorities
from assistant.settings import FEEDS, Settings
from models.chat import ChatModel, LocalChat, has_accelerator
from models.embedder import MINILM, Embedder
from models.lazy import lazy
from models.perplexity import Perplexity
from models.reader import Reader
from models.seq2seq import Seq2Seq
from tools.misinfocorrect.manners import Manners
from tools.misinfocorrect.personal import TACT_ADAPTER, PersonalWriter
from tools.verdict.assessor import Assessor
from tools.verdict.judge import Judge

if TYPE_CHECKING:
    from retrieval.library import Library
    from tools.frames.predictor import Predictor
    from tools.lookup.lookup import Lookup
    from tools.misinfocorrect.drafter import Drafter
    from tools.misinfocorrect.faithfulness import Faithfulness
    from tools.misinfocorrect.rewards import Rewards
    from tools.pictures.inspector import Inspector


class Services:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    @lazy
    def embedder(self) -> Embedder:
        """The embedder that the trained heads read."""
        return Embedder(self.settings.cache)

    @lazy
    def library_embedder(self) -> Embedder:
        name = self.settings.embedder
        return self.embedder if name == MINILM else Embedder(self.settings.cache, name)

    @lazy
    def chat_model(self) -> ChatModel:
        settings = self.settings
        if settings.chat_server:
            from models.chat_server import ServedChat

            key = settings.chat_key.get_secret_value() if settings.chat_key else None
            return ServedChat(settings.chat_server, settings.chat_model, key, settings.chat_timeout)
        runtime = settings.chat_runtime
        if runtime == "transformers" or (runtime == "auto" and has_accelerator()):
            from models.chat_transformers import TransformersChat

            return TransformersChat(settings.chat_model)
        return LocalChat(settings.cache, settings.chat_model)

    @lazy
    def library(self) -> "Library":
        from retrieval.library import Library
        from retrieval.web import Web

        settings = self.settings
        own_feeds = [url for url in settings.feeds if url not in FEEDS]
        return Library(
            settings.home,
            self.library_embedder,
            settings.cache,
            settings.mirror,
            settings.feeds,
            Web(settings.mirror, own_feeds, settings.contact),
            settings.chroma_server,
        )

    @lazy
    def lookup(self) -> "Lookup":
        from retrieval.web import Web
        from tools.lookup.lookup import Lookup

        settings = self.settings
        key = settings.google_key.get_secret_value() if settings.google_key else None
        web = Web(settings.mirror, contact=settings.contact)
        return Lookup(self.library, self.embedder, web, key)

    @lazy
    def judge(self) -> Judge:
        return Judge(self.settings.cache)

    @lazy
    def verdicts(self) -> Assessor:
        return Assessor(self.library, self.embedder, self.judge)

    @lazy
    def authorities(self) -> Authorities:
        return Authorities(self.embedder)

    @lazy
    def reactions(self) -> "Predictor":
        from tools.frames.predictor import Predictor

        return Predictor(self.settings.cache, self.embedder, self.judge)

    @lazy
    def pictures(self) -> "Inspector":
        from models.lvlm import Lvlm, ServedLvlm, TransformersLvlm
        from tools.pictures.inspector import Inspector

        settings = self.settings
        name = settings.vision_model
        lvlm: Lvlm | None = TransformersLvlm(name) if name else None
        if name and settings.vision_server:
            from models.chat_server import ServedChat

            key = settings.vision_key.get_secret_value() if settings.vision_key else None
            lvlm = ServedLvlm(ServedChat(settings.vision_server, name, key, settings.chat_timeout))
        return Inspector(settings.cache, self.library, settings.face_pack, lvlm)

    @lazy
    def faithfulness(self) -> "Faithfulness":
        from tools.misinfocorrect.faithfulness import Faithfulness

        return Faithfulness(self.embedder, self.judge)

    @lazy
    def perplexity(self) -> Perplexity:
        return Perplexity(self.settings.cache)

    @lazy
    def reader(self) -> Reader:
        return Reader(self.settings.cache)

    @lazy
    def reply_rewards(self) -> "Rewards":
        from tools.misinfocorrect.rewards import Rewards

        return Rewards(self.embedder, self.perplexity)

    @lazy
    def _tact(self) -> Seq2Seq:
        return Seq2Seq(self.settings.cache, TACT_ADAPTER)

    @lazy
    def manners(self) -> Manners:
        return Manners(self._tact)

    @lazy
    def personal_writer(self) -> PersonalWriter:
        return PersonalWriter(self._tact)

    @lazy
    def replies(self) -> "Drafter":
        from tools.misinfocorrect.critic import Critic
        from tools.misinfocorrect.drafter import Drafter
        from tools.misinfocorrect.mood import Moods
        from tools.misinfocorrect.naming import Namer
        from tools.misinfocorrect.policy import ADAPTER

        return Drafter(
            Seq2Seq(self.settings.cache, ADAPTER),
            Namer(self.perplexity),
            Moods(self.embedder),
            Critic(self.manners, self.faithfulness, self.reply_rewards),
            self.reply_rewards,
            self.faithfulness,
            lambda: self.chat_model,
        )
