"""One turn of a conversation, as a LangGraph graph that streams typed events."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypedDict
from weakref import WeakValueDictionary

from langgraph.config import get_stream_writer
from langgraph.graph import END, START, StateGraph

from assistant.answer.parts import Alert, Line, Part
from assistant.answer.phrases import phrase
from assistant.checking import check_posts, explain_failure
from assistant.conversation import routing
from assistant.conversation.actions.edits import adopt
from assistant.conversation.events import Answer, Event
from assistant.conversation.message import Situation
from assistant.conversation.planner import Planner
from assistant.conversation.record import Exchange
from assistant.conversation.store import Store, StoreError
from assistant.conversation.turn import Stopped, Turn
from assistant.conversation.understanding import understand
from assistant.report import Post
from assistant.toolbox import forbid_tracing
from assistant.wiring import Services
from models.errors import PostcheckError
from retrieval.tidy import mended
from tools.verdict.assessor import MAX_CHARACTERS, PostTooLong

BUSY_SECONDS = 120
SAVED_OF_A_REFUSED_TEXT = 500


class Flow(TypedDict):
    turn: Turn
    parts: list[Part]


class Assistant:
    def __init__(self, services: Services) -> None:
        forbid_tracing()
        self.services = services
        self.store = Store(services.settings.home)
        self._planner = Planner(services.settings.cache, services.embedder)
        self._graph = self._build_graph()
        self._locks: WeakValueDictionary[tuple[str, str], Any] = WeakValueDictionary()
        self._locks_guard = threading.Lock()

    def respond(
        self,
        owner: str,
        conversation_id: str,
        text: str,
        image: bytes | None = None,
        edited_draft: str | None = None,
    ) -> Iterator[Event]:
        """Answer a message, and save both. Closing the iterator stops the turn.

        `edited_draft` is the current draft as the user has changed it by hand.
        """
        with self._one_at_a_time(owner, conversation_id):
            turn = self._turn(owner, conversation_id, text, image)
            if edited_draft:
                adopt(turn, edited_draft[:MAX_CHARACTERS])
            yield from self._run(turn)

    def retry(self, owner: str, conversation_id: str) -> Iterator[Event]:
        """Answer the last message afresh, in place of its answer."""
        with self._one_at_a_time(owner, conversation_id):
            exchanges = self.store.exchanges(owner, conversation_id)
            if not exchanges:
                raise PostcheckError("There is no message to retry.")
            last = exchanges[-1]
            image = self.store.picture(owner, last.picture) if last.picture else None
            turn = self._turn(owner, conversation_id, last.text, image, again=True)
            yield from self._run(turn, again=True)

    def warm_up(self) -> None:
        """Load the models that a first answer and a first draft need."""
        self._planner.plan("Is this true?", Situation())
        check_posts(self.services, [Post("warm-up", "Vaccines cause autism, a new study shows.")])
        self.services.personal_writer.write("a reply for my mum")

    def _turn(
        self, owner: str, conversation: str, text: str, image: bytes | None, again: bool = False
    ) -> Turn:
        message = mended(text).strip()
        state = self.store.state(owner, conversation, before_last=again)
        preferences = self.store.preferences(owner)
        return Turn(
            self.services, self.store, owner, conversation, message, image, state, preferences
        )

    def _run(self, turn: Turn, again: bool = False) -> Iterator[Event]:
        steps = self._graph.stream(Flow(turn=turn, parts=[]), stream_mode=["custom", "values"])
        parts: list[Part] = []
        try:
            for mode, chunk in steps:
                if mode == "custom":
                    yield chunk
                else:
                    parts = chunk["parts"]
        except GeneratorExit:
            turn.stop.set()
            with suppress(Stopped):
                steps.close()
            self._finish(turn, [*turn.shown, Line(text=phrase("stopped"), quiet=True)], again)
            raise
        yield self._finish(turn, parts, again)

    def _finish(self, turn: Turn, parts: list[Part], again: bool) -> Answer:
        case = turn.state.case
        if case and turn.intent in ("explain", "sources", "reply"):
            case.withheld = False
        if turn.intent not in ("check", "other") or turn.plan.action in ("switch", "reply"):
            turn.report = case.report if case and not case.withheld else None
        answer = Answer(
            intent=turn.intent, parts=parts + turn.notices, report=turn.report, draft=turn.draft
        )
        turn.state.last_intent, turn.state.offer = turn.intent, turn.offer
        turn.state.fragment = turn.fragment
        turn.state.offered_versions = "versions" in turn.plan.tags
        picture = turn.picture_id(turn.image) if turn.image else None
        too_long = len(turn.message) > MAX_CHARACTERS
        exchange = Exchange(
            text=turn.message[:SAVED_OF_A_REFUSED_TEXT] + "…" if too_long else turn.message,
            picture=picture if picture in turn.pictures else None,
            answer=answer,
        )
        try:
            if turn.erase:
                self.store.delete(turn.owner, turn.conversation)
            else:
                self.store.save(
                    turn.owner, turn.conversation, exchange, turn.state, turn.pictures, again
                )
        except StoreError as error:
            unsaved = Alert(level="problem", text=f"This turn was not saved. {error}")
            answer.parts = [unsaved] if turn.erase else [*answer.parts, unsaved]
        return answer

    def _build_graph(self) -> Any:
        graph = StateGraph(Flow)
        graph.add_node("intake", _intake)
        graph.add_node("planner", self._plan)
        graph.add_node("tools", _act)
        graph.add_edge(START, "intake")
        for node, following in (("intake", "planner"), ("planner", "tools")):
            graph.add_conditional_edges(node, _is_answered, {True: END, False: following})
        graph.add_edge("tools", END)
        return graph.compile()

    def _plan(self, state: Flow) -> dict[str, list[Part]]:
        turn = state["turn"]
        turn.write = get_stream_writer()
        try:
            understand(turn, self._planner)
        except Exception as error:
            message = explain_failure("Reading your message", error)
            return {"parts": [Alert(level="problem", text=message)]}
        return {}

    @contextmanager
    def _one_at_a_time(self, owner: str, conversation: str) -> Iterator[None]:
        with self._locks_guard:
            lock = self._locks.setdefault((owner, conversation), threading.Lock())
        if not lock.acquire(timeout=BUSY_SECONDS):
            raise PostcheckError("The last message of this conversation is still being answered.")
        try:
            yield
        finally:
            lock.release()


def _intake(state: Flow) -> dict[str, list[Part]]:
    turn = state["turn"]
    if len(turn.message) <= MAX_CHARACTERS:
        return {}
    turn.intent = "check"
    return {"parts": [Alert(level="problem", text=str(PostTooLong(len(turn.message))))]}


def _act(state: Flow) -> dict[str, list[Part]]:
    turn = state["turn"]
    turn.write = get_stream_writer()
    return {"parts": routing.act(turn)}


def _is_answered(state: Flow) -> bool:
    return bool(state["parts"])
