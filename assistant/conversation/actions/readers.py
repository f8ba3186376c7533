"""The answer on how a post works on its readers."""

from assistant.answer.cards import frames_card
from assistant.answer.parts import Alert, Line, Part
from assistant.answer.phrases import say
from assistant.answer.verdicts import clipped, lead_source, one_line, quoted
from assistant.checking import Checker, Job
from assistant.conversation.message import QUOTED
from assistant.conversation.record import Case
from assistant.conversation.turn import Turn
from assistant.report import Post, Report
from tools.frames.record import Frames, Technique

# What draws readers to a post, by the feelings that its frames expect.
PULLS = {
    "frames_hope": ("tempt", "hope", "excit", "reassur", "reliev", "inspir"),
    "frames_worry": (
        *("worr", "scare", "afraid", "fear", "fright", "anxi", "alarm", "unsafe"),
        *("uneas", "concern", "nervous", "panic", "unsettl"),
    ),
    "frames_anger": ("angry", "outrage", "suspicio", "distrust", "resent", "cheat", "disgust"),
}
ENOUGH_TECHNIQUES = 3


def frames(turn: Turn) -> list[Part]:
    tags = turn.plan.tags
    if tags == {"proof"}:
        return [say("frames_proof"), one_line(turn.case.report)]
    cases = turn.cases if "spread" in tags else [_with_further_words(turn)]
    _add_frames(turn, cases)
    if len(cases) > 1:
        spreads = [
            (case.report.frames.spread, case.number or place)
            for place, case in enumerate(cases, 1)
            if case.report.frames
        ]
        order = ", ".join(f"{number} ({spread:.1f})" for spread, number in sorted(spreads)[::-1])
        return [Line(lead="Likeliest to be shared first, out of 5:", text=order), say("estimates")]
    report = cases[0].report
    if report.frames is None:
        return [Alert(level="problem", text=report.error) if report.error else say("no_frames")]
    if "withhold" in tags:
        turn.withhold()
    is_new = turn.state.last_intent != "frames" and not turn.case.withheld
    asks_why = not tags or not tags <= {"implied", "feel"}
    notes = {
        "withheld": "withhold" in tags,
        _pull(report, report.frames): is_new and report.verdict != "no_claim" and asks_why,
        "frames_spread": "spread" in tags,
    }
    parts: list[Part] = [say(name) for name, applies in notes.items() if applies]
    possible = _possible_techniques(turn, report.text, report.frames.techniques)
    if len(possible + report.frames.techniques) < ENOUGH_TECHNIQUES and report.main_claim:
        parts.append(say("frames_hook", claim=quoted(clipped(report.main_claim.text, 160))))
    return [*parts, frames_card(report.frames, report.text, possible)]


def _with_further_words(turn: Turn) -> Case:
    """The current post, with any more of its words that the question quotes."""
    case, words = turn.case, turn.plan.material
    if not (words and QUOTED.search(turn.message)) or words.lower() in case.report.text.lower():
        return case
    text = f"{case.report.text}\n{words}"
    return Case(report=case.report.model_copy(update={"text": text, "frames": None}))


def _pull(report: Report, frames: Frames) -> str:
    source = lead_source(report)
    if source and source.normalised == "scam":
        return "frames_lure"
    feelings = " ".join(frames.reader_perception)
    pulls = [name for name, stems in PULLS.items() if any(stem in feelings for stem in stems)]
    if report.harm_kind == "money" and pulls[:1] in ([], ["frames_hope"]):
        return "frames_lure"
    return pulls[0] if pulls else "frames_tale"


def _possible_techniques(turn: Turn, post: str, sure: list[Technique]) -> list[Technique]:
    """Someone who asks would rather have a weaker sign, marked as one, than nothing."""
    if len(sure) >= ENOUGH_TECHNIQUES:
        return []
    names = {each.name for each in sure}
    found = turn.services.reactions.possible_techniques(post)
    return [each for each in found if each.name not in names][: ENOUGH_TECHNIQUES - len(sure)]


def _add_frames(turn: Turn, cases: list[Case]) -> None:
    """Frame the cases that were checked without frames."""
    jobs = []
    for case in cases:
        if case.report.frames is None:
            job = Job(Post(case.report.id, case.report.text))
            job.report = case.report
            job.report.error = None
            jobs.append(job)
    Checker(turn.toolbox).run(jobs, ["frames"])
