"""The two obvious ways to give a verdict from the same library."""

from functools import lru_cache

from assistant.wiring import Services
from evaluation.verdict_cases import Method
from models.cache import load_converted
from models.text_network import PAIR_TOKENS, TextNetwork
from retrieval.record import FactCheck
from tools.verdict.record import Relation
from tools.verdict.ruling import verdict_for

UNTUNED = "cross-encoder/nli-deberta-v3-small"
UNTUNED_LABELS: tuple[Relation, ...] = ("denies", "asserts", "related")
COSINE_BAR = 0.65


def baselines(services: Services) -> dict[str, Method]:
    network = load_converted(
        services.settings.cache,
        "models.export_text",
        UNTUNED,
        "classifier",
        "float32",
        load=lambda folder: TextNetwork(folder, PAIR_TOKENS),
    )

    @lru_cache(maxsize=4096)
    def nearest(post: str) -> FactCheck | None:
        hits = [
            hit for hit in services.library.search([post], 30)[0] if hit.similarity > COSINE_BAR
        ]
        return max(hits, key=lambda hit: hit.similarity).check if hits else None

    def copy_rating(post: str) -> str:
        check = nearest(post)
        return verdict_for(check.normalised, "asserts") if check else "unverified"

    def untuned_judge(post: str) -> str:
        if not (check := nearest(post)):
            return "unverified"
        relation = UNTUNED_LABELS[network.run([(post, check.claim)]).argmax()]
        return "unverified" if relation == "related" else verdict_for(check.normalised, relation)

    return {
        "nearest rating": lambda posts: [copy_rating(post) for post in posts],
        "untuned NLI": lambda posts: [untuned_judge(post) for post in posts],
    }
