"""Claims as the verdict tool would give them, so that these tests do not depend on matching."""

from models.chat import ChatModel
from models.seq2seq import Generated
from tools.misinfocorrect.critic import Critic
from tools.misinfocorrect.drafter import Drafter
from tools.misinfocorrect.naming import Namer
from tools.misinfocorrect.policy import to_marks
from tools.misinfocorrect.record import ReplyRequest
from tools.verdict.record import Claim, Source


def claim(text, checked, verdict="false", **fields):
    source = {
        "id": checked,
        "url": f"https://example.org/checks/{'-'.join(checked.lower().split()[:3])}",
        "publisher": "Snopes",
        "rating": "False",
        "normalised": "false",
        "date": None,
        "claim": checked,
        "claimant": None,
        "reason": None,
        "relation": "asserts",
    }
    return Claim(text=text, verdict=verdict, confidence=0.9, sources=[Source(**source | fields)])


def request(*claims, style="friend"):
    return ReplyRequest(post=" ".join(c.text for c in claims), claims=list(claims), style=style)


ONIONS = claim(
    "Put sliced onions in your socks overnight, it cures the flu!",
    "Onions placed in socks cure the flu.",
    reason="Onions do not draw viruses out of the body. No study has found that they treat flu.",
)
BRIDGE = claim(
    "The Harbour Bridge is closing for good next month, the council kept it quiet.",
    "The Harbour Bridge will close permanently.",
    publisher="PolitiFact",
    rating="pants-fire",
)
DENIAL = claim(
    "Smoking has nothing to do with lung cancer, that's just a scare story.",
    "Smoking causes lung cancer.",
    rating="True",
    normalised="true",
    relation="denies",
    reason="Decades of studies show that smoking causes most cases of lung cancer.",
)
VOUCHER = claim(
    "Aldi is giving everyone a $200 voucher, claim yours at http://aldi-gift.example/win",
    "Aldi is giving away $200 vouchers.",
    rating="Scam",
    normalised="scam",
    reason="The offer is not from Aldi. The page collects personal details for scammers.",
)
HONEY = claim(
    "Honey is unsafe for babies under one.",
    "Honey can cause botulism in infants.",
    verdict="supported",
    rating="True",
    normalised="true",
)
UNCHECKED = Claim(text="The pool shuts on Friday.", verdict="unverified", confidence=1, sources=[])


class ScriptedPolicy:
    def __init__(self, *texts):
        self.texts = texts

    def alternatives(self, *_, **__):
        return [Generated(to_marks(text), -1, True) for text in self.texts]


class FixedMood:
    def of(self, *_):
        return "remedy"


class ScriptedChat(ChatModel):
    def __init__(self, answer):
        self.answer = answer

    def stream(self, messages, max_tokens=0):
        yield self.answer


def scripted(services, *candidates, chat=""):
    """The real gate and rewards around a policy and a chat model that say what they are told."""
    return Drafter(
        ScriptedPolicy(*candidates),
        Namer(services.perplexity),
        FixedMood(),
        Critic(services.embedder, services.faithfulness, services.reply_rewards),
        services.reply_rewards,
        services.faithfulness,
        lambda: ScriptedChat(chat),
    )
