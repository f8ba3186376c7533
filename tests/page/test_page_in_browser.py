"""The page as people use it: one Chromium, one server, the real models and the starter set."""

import base64
import shutil
import sys
import textwrap
import threading
import time
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest
from page_kit import running
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect, sync_playwright
from pydantic import SecretStr
from skimage import data

from assistant.conversation.record import Preferences
from assistant.settings import Settings
from assistant.web.access import is_loopback
from assistant.web.accounts import Accounts
from assistant.web.background import Background
from assistant.web.chat_tab import ChatTab
from assistant.wiring import Services
from retrieval.tidy import new_check
from tools.misinfocorrect.length import length
from tools.pictures import decoding

PIN = "Typing your PIN backwards at an ATM calls the police."
PIN_CHECK = "https://www.snopes.com/fact-check/reverse-pin-atm-alarm/"
SHARED_MODELS = ("embedder", "judge", "reactions", "replies")
PATIENCE = 300_000  # Milliseconds. A first run converts each model.
SOCKET_EVENTS = {
    "socket.getaddrinfo": lambda arguments: arguments[0],
    "socket.gethostbyname": lambda arguments: arguments[0],
    "socket.connect": lambda arguments: arguments[1][0],
    "socket.sendto": lambda arguments: arguments[1][0],
}


@pytest.fixture(scope="module")
def background(services, tmp_path_factory):
    """A library of its own, as these tests import into it."""
    home, mirror = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("mirror")
    own = Services(Settings(home=home, mirror=mirror, daily_sync=False))
    vars(own).update({name: getattr(services, name) for name in SHARED_MODELS})
    background = Background(own)
    with background.running():
        background.started.wait()
        yield background


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def requested():
    """Every address that the page asks for, or that its content policy keeps it from asking for."""
    return []


@pytest.fixture(scope="module")
def tab(browser, background, requested):
    with running(background) as address:
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
        context.on("request", lambda request: requested.append(request.url))
        context.expose_function("blocked", lambda url: requested.append(url))
        context.add_init_script("onsecuritypolicyviolation = (event) => blocked(event.blockedURI)")
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(address)
        expect(page.locator("#welcome")).to_be_visible()
        yield page
        context.close()


@pytest.fixture
def page(tab):
    """A new conversation."""
    tab.get_by_role("link", name="New check").click()
    expect(tab.locator("#welcome")).to_be_visible()
    return tab


def answer(page):
    page.wait_for_selector("body:not([data-busy])", timeout=PATIENCE)
    return page.locator(".answer").last


def send(page, text):
    page.get_by_label("Message", exact=True).fill(text)
    page.keyboard.press("Enter")


def say(page, text):
    send(page, text)
    return answer(page)


def choose(page, button, *files):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files(files)


def screenshot(path, text, photo=None):
    picture = Image.new("RGB", (620, 680 if photo else 160), "white")
    font = ImageFont.load_default(24)
    ImageDraw.Draw(picture).multiline_text((40, 40), textwrap.fill(text, 44), "black", font)
    if photo:
        picture.paste(photo, (54, 130))
    picture.save(path)
    return path


def expect_drawn(image):
    expect(image).to_be_visible()
    assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0


def test_chatting_about_a_post(page):
    first = say(page, PIN)
    expect(first.locator("[data-verdict=false]")).to_contain_text("False")
    expect(first.locator(f".source a[href='{PIN_CHECK}']").first).to_be_visible()
    expect(first.locator(".draft")).to_contain_text("snopes.com")
    first.get_by_text("How it works on readers").click()
    expect(first.locator(".gauge")).to_be_visible()

    expect(say(page, "what exactly did they check?")).to_contain_text("PIN")
    expect(page.locator(".gauge")).to_be_visible()  # The fold was left open.

    page.reload()
    expect(page.locator(".answer")).to_have_count(2)
    current = page.locator("#conversations [aria-current]")
    with page.expect_download() as download:
        current.get_by_label("Export as Markdown").click()
    assert PIN_CHECK in Path(download.value.path()).read_text("utf-8")
    current.get_by_label("Delete").click()
    expect(page.locator("#welcome")).to_be_visible()
    expect(page.locator("#conversations")).not_to_contain_text("PIN")


def test_every_example_gets_a_verdict_from_the_starter_set(page):
    verdicts = []
    for place in range(page.locator(".examples button").count()):
        page.locator(".examples button").nth(place).click()
        verdicts.append(answer(page).locator("[data-verdict]").first.get_attribute("data-verdict"))
        page.get_by_role("link", name="New check").click()
    assert verdicts == ["false", "false", "false", "supported"]


def test_drafting_and_refining_a_reply(page):
    def draft():
        return answer(page).locator(".draft .copyable").first

    say(page, PIN)
    first = draft().inner_text()
    page.get_by_role("button", name="Shorter").click()
    assert len(draft().inner_text()) < len(first)

    count = say(page, "write a reply for X").locator(".count")
    expect(count).to_have_text(f"{length(draft().inner_text(), 'x')} / 280")
    mine = f"Thanks for the tip, Sam! Snopes rates it false. {PIN_CHECK}"
    draft().fill(mine)
    expect(count).to_have_text(f"{length(mine, 'x')} / 280")
    answer(page).get_by_role("button", name="Copy").click()
    expect(answer(page).get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == mine

    say(page, "remove the link")
    assert "Sam" in draft().inner_text() and PIN_CHECK not in draft().inner_text()


def test_uploading_a_screenshot_from_an_iphone(page, tmp_path):
    assert "HEIF" in decoding.FORMATS
    file = screenshot(tmp_path / "IMG_0001.heic", PIN, Image.fromarray(data.astronaut()))
    choose(page, "Add a screenshot or photo", file)
    result = say(page, "")
    expect(result.locator("[data-verdict=false]")).to_be_visible()
    expect(result.locator("blockquote").first).to_contain_text("PIN backwards")
    expect_drawn(page.locator(".message img"))
    result.locator(".fold").evaluate_all("folds => folds.forEach(fold => fold.open = true)")
    result.locator(".picture").scroll_into_view_if_needed()
    expect_drawn(result.locator(".picture img"))


def test_pasting_a_screenshot(page, tmp_path):
    png = base64.b64encode(screenshot(tmp_path / "copied.png", PIN).read_bytes()).decode()
    page.evaluate(
        """png => navigator.clipboard.write([new ClipboardItem({"image/png":
        new Blob([Uint8Array.from(atob(png), c => c.charCodeAt(0))], {type: "image/png"})})])""",
        png,
    )
    page.get_by_label("Message", exact=True).press("ControlOrMeta+v")
    expect_drawn(page.locator("#attached img"))
    expect(say(page, "").locator("[data-verdict=false]")).to_be_visible()


def test_bad_input_is_refused_and_the_conversation_goes_on(page, tmp_path):
    (file := tmp_path / "photo.png").write_bytes(bytes(decoding.MAX_BYTES + 1))
    choose(page, "Add a screenshot or photo", file)
    expect(page.locator("#refusal")).to_contain_text("over 25 MB")
    file.write_text("not a picture")
    choose(page, "Add a screenshot or photo", file)
    expect(say(page, "")).to_contain_text("not a picture")
    expect(say(page, "word " * 4100)).to_contain_text("20,000")

    markup = "<img src=x onerror=alert(1)> **$$x$$** {{7*7}} ${7*7}"
    post = f"{markup}\n{'We had a lovely walk by the river on Sunday. ' * 66}\n{PIN}"
    expect(say(page, post).locator("[data-verdict=false]").first).to_be_visible()
    assert page.locator(".message p").last.text_content() == post


@pytest.fixture
def hold(monkeypatch):
    """Makes a method wait until the event that is returned has been set."""
    released = threading.Event()

    def hold(owner, name):
        method = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *a, **k: released.wait(120) and method(*a, **k))
        return released

    yield hold
    released.set()


def test_a_slow_answer_shows_the_closest_checks_and_outlives_leaving_it(page, background, hold):
    released = hold(background.services.verdicts, "assess")
    send(page, post := f"Worth knowing! {PIN}")
    closest = page.locator(".closest")
    expect(closest.locator(f"a[href='{PIN_CHECK}']")).to_be_visible()
    expect(closest.locator(".rating")).to_have_count(0)  # Nothing has been judged yet.

    page.reload()
    expect(closest).to_be_visible()
    page.get_by_role("link", name="New check").click()
    expect(say(page, "help")).to_contain_text("Paste or type a post")
    page.get_by_role("link", name=post).click()
    expect(closest).to_be_visible()
    released.set()
    expect(answer(page).locator("[data-verdict=false]")).to_be_visible()
    expect(closest).to_have_count(0)
    expect(page.locator(".message")).to_have_text([post])


def test_a_conversation_deleted_during_its_answer_stays_deleted(page, background, hold):
    released = hold(background.services.verdicts, "assess")
    send(page, f"Delete me. {PIN}")
    with page.expect_response("**/queue/join*"):
        page.locator("#conversations [aria-current]").get_by_label("Delete").click()
    expect(page.get_by_text("Stopped")).to_be_visible()
    released.set()
    expect(page.locator("#welcome")).to_be_visible()
    assert not [each for each in background.store.conversations("local") if "Delete" in each.title]


def test_stopping_and_trying_again(page, background, hold):
    released = hold(background.services.replies, "draft_many")
    send(page, PIN)
    expect(page.locator(".step")).to_contain_text("Drafting a reply")
    expect(page.locator("[data-verdict=false]")).to_be_visible()  # It did not wait for the draft.

    with page.expect_response("**/queue/join*"):
        page.get_by_role("button", name="Stop").click()
    expect(answer(page).get_by_text("Stopped")).to_be_visible()
    released.set()
    page.get_by_role("button", name="Try again").click()
    expect(answer(page).locator(".draft")).to_be_visible()
    expect(page.locator(".message")).to_have_count(1)


def test_a_message_that_cannot_be_sent_stays_in_the_box(page):
    page.route("**/page/status", lambda route: route.abort())
    expect(page.locator("#banner")).to_contain_text("not answering")
    say(page, PIN)
    expect(page.locator("#refusal")).to_contain_text("did not go through")
    page.unroute("**/page/status")
    expect(page.locator("#banner")).not_to_contain_text("not answering")
    page.keyboard.press("Enter")
    expect(page.locator(".message")).to_have_text(PIN)
    answer(page)


def test_a_message_sent_the_moment_the_page_shows_gets_its_verdict(page, monkeypatch):
    """The chat's script comes late, and the page's own first request is overtaken."""
    held, overtaken, show = [], threading.Event(), ChatTab._show

    def show_late(chat, view, request):
        if view.ticket == 1:
            overtaken.wait(60)
        show(chat, view, request)
        overtaken.set()

    monkeypatch.setattr(ChatTab, "_show", show_late)
    page.route("**/chat.js", lambda route: held.append(route), times=1)
    with page.expect_request("**/chat.js"):
        page.reload(wait_until="commit")
    expect(page.locator("#composer")).to_be_attached()
    expect(page.locator("#composer")).to_be_hidden()
    held[0].continue_()
    expect(say(page, PIN).locator("[data-verdict=false]")).to_be_visible()


def test_a_damaged_home_is_named_on_the_page(page, background, monkeypatch, tmp_path):
    for name in ("conversations.sqlite", "checks.sqlite"):
        (tmp_path / name).write_text("Not a database. " * 100)
    with monkeypatch.context() as patch:
        for store in (background.store, background.assistant.store):
            patch.setattr(store, "_file", tmp_path / "conversations.sqlite")
        for name in ("file", "_checked_file"):
            patch.setattr(background.services.library._database, name, tmp_path / "checks.sqlite")
        expect(page.locator("#banner")).to_contain_text("checks.sqlite is damaged")
        expect(say(page, PIN)).to_contain_text("conversations.sqlite")
        page.get_by_label("Online look-up").click()
        expect(page.get_by_text("Not saved.")).to_be_visible()
        expect(page.get_by_label("Online look-up")).not_to_be_checked()
    page.get_by_test_id("toast-close").click()


def test_a_whole_conversation_contacts_no_outside_host(page, requested, tmp_path):
    hosts, listening = [], True

    def record(event, arguments):
        if listening and event in SOCKET_EVENTS:
            hosts.append(host := str(SOCKET_EVENTS[event](arguments)))
            if not is_loopback(host):
                raise PermissionError(f"The server tried to reach {host}.")

    sys.addaudithook(record)
    try:
        for message in (PIN, "why?", "other sources?", "warmer", "The moon is made of cheese."):
            say(page, message)
        choose(page, "Add a screenshot or photo", screenshot(tmp_path / "post.avif", PIN))
        expect(say(page, "").locator("[data-verdict=false]")).to_be_visible()
        urlopen(page.url).close()  # Shows that the server's process is being watched.
    finally:
        listening = False
    assert set(hosts) == {"127.0.0.1"}
    assert {urlsplit(url.removeprefix("blob:")).hostname for url in requested} == {"127.0.0.1"}


def test_a_link_is_read_only_once_the_switch_is_on(page, background):
    (article := background.services.settings.mirror / "news.example" / "atm").parent.mkdir()
    article.write_text(
        f"<html><title>{PIN}</title><body><article><p>{PIN}</p></article></body></html>"
    )
    switch = page.get_by_label("Online look-up")
    expect(switch).not_to_be_checked()
    page.get_by_text("What is sent?").click()
    expect(page.locator(".disclosure p")).to_contain_text("Wikipedia")
    expect(say(page, "https://news.example/atm").locator(".source")).to_have_count(0)

    switch.check()
    deadline = time.monotonic() + 30
    while not background.store.preferences("local").online:
        assert time.monotonic() < deadline, "The switch's position was never saved."
        page.wait_for_timeout(50)
    expect(say(page, "https://news.example/atm").locator("[data-verdict=false]")).to_be_visible()
    background.store.set_preferences("local", Preferences())  # As another window would.
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(switch).not_to_be_checked()


def test_the_library_tab_imports_searches_and_syncs(page, tmp_path):
    (file := tmp_path / "ours.csv").write_text(
        "claim,rating,publisher,url\n"
        "The town of Elmford is banning bicycles.,False,Elmford Gazette,https://news.example/bikes\n"
        ",False,Elmford Gazette,https://news.example/nothing\n"
    )
    page.get_by_role("tab", name="Library").click()
    size = page.locator(".figures dd").first
    before = int(size.inner_text().replace(",", ""))
    choose(page, "Import a file", file)
    outcome = page.locator("#library-outcome")
    expect(outcome).to_contain_text("1 new")
    expect(outcome).to_contain_text("Line 3", ignore_case=True)
    expect(size).to_have_text(f"{before + 1:,}")
    page.get_by_label("Search the library").fill("Elmford bicycle ban")
    page.keyboard.press("Enter")
    expect(page.locator("#library-found .source").first).to_contain_text("Elmford Gazette")
    page.get_by_role("button", name="Sync now").click()
    expect(outcome).to_contain_text("fullfact.org")  # The mirror is empty, so each source is named.


def test_the_library_tab_lists_and_deletes_only_ones_own_checks(page, background):
    library = background.services.library
    library.remember(new_check("Ben's pier is closed", rating="False"), "ben")
    say(page, 'Remember this as false: "The Elmford ferry is free on Sundays"')
    page.get_by_role("tab", name="Library").click()
    own = page.locator("#library-own")
    expect(own).to_contain_text("Elmford ferry")
    own.get_by_role("button", name="Delete").click()  # It fails if there are two.
    expect(own).to_be_hidden()
    assert [len(library.private_checks(owner)) for owner in ("local", "ben")] == [0, 1]


def test_a_queue_is_grouped_ranked_exported_and_opened_in_the_chat(page, background, tmp_path):
    true = "The sweetener xylitol, found in sugar-free gum, can poison dogs."
    reworded = "If you enter your PIN in reverse at an ATM, it alerts the police."
    page.get_by_role("tab", name="Queue").click()
    results, groups = page.locator("#queue-results"), page.locator(".groups summary")
    (table := tmp_path / "reported.csv").write_text(f"ID;Message\n7;{true}\n8;{reworded}\n")
    page.locator("#queue-form").get_by_label("Draft").select_option("moderator")
    choose(page, "Upload files", table, screenshot(tmp_path / "shot.png", PIN))
    expect(results).to_contain_text("3 posts checked", timeout=PATIENCE)
    expect(groups.locator(".rating")).to_have_text(["False", "Supported"])
    expect(groups.first).to_contain_text("2 posts")
    expect(results.locator(".chart li")).to_have_count(2)
    with page.expect_download() as download:
        page.get_by_label("Export as csv").click()
    assert Path(download.value.path()).read_text("utf-8").count(",false,") == 2
    replies = [report.reply for report in background.queues["local"].reports if report.reply]
    assert [reply.style for reply in replies] == ["moderator"] * 2

    page.get_by_label("Posts", exact=True).fill("a post\n" * 1001)
    page.get_by_role("button", name="Check posts").click()
    expect(page.locator("#queue-refusal")).to_contain_text("1,000 posts at a time")
    results.get_by_role("button", name="Supported 1").click()  # The results are still there.
    expect(groups.filter(visible=True)).to_contain_text(["xylitol"])
    expect(groups.first).to_be_hidden()
    results.locator(".chart button").first.click()
    page.locator(".queued", has_text="shot.png").get_by_text("Open in chat").click()
    expect(page.locator(".message")).to_be_visible()
    expect(answer(page).locator("[data-verdict=false]")).to_be_visible()
    expect_drawn(page.locator(".message img"))


def test_signing_in_and_choosing_settings_on_a_phone(browser, background):
    with running(background, Accounts(SecretStr("ana:correct horse"), None)) as address:
        page = browser.new_page(viewport={"width": 360, "height": 700}, color_scheme="dark")
        page.goto(address)
        page.get_by_label("Name").fill("ana")
        page.get_by_label("Password").fill("correct horse")
        page.keyboard.press("Enter")
        expect(page.locator("#conversations .none")).to_be_attached()  # None of the local user's.
        expect(page.locator("body")).to_contain_class("dark")

        page.get_by_role("tab", name="Settings").click()
        page.get_by_label("Appearance").select_option("light")
        expect(page.locator("body")).not_to_contain_class("dark")
        page.get_by_label("Replies").select_option("bluesky")
        page.get_by_role("tab", name="Chat").click()
        expect(say(page, PIN).locator(".count")).to_contain_text("/ 300")
        assert page.evaluate("scroller.scrollWidth <= scroller.clientWidth")
        page.get_by_role("button", name="Saved conversations").press("Enter")
        page.keyboard.press("Tab")
        expect(page.get_by_role("link", name=PIN)).to_be_in_viewport()
        expect(page.get_by_role("link", name=PIN)).to_be_focused()
        page.close()
