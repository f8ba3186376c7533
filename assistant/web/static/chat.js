// The Chat tab: sends messages as Gradio events, and draws the transcripts that come back.

import { editedDraft, enableCards, forgetEdits } from "./cards.js";
import { Composer, preview } from "./composer.js";
import { asUpload, onActions } from "./controls.js";
import { currentConversation, markCurrent } from "./conversations.js";
import { showTab } from "./shell.js";
import { isUnreachable } from "./status.js";

const NOT_SENT = "That did not go through. Check that Postcheck is running, and send it again.";

const isBusy = () => document.body.hasAttribute("data-busy");
const setBusy = (busy) => document.body.toggleAttribute("data-busy", busy);

export function start({ element, props, trigger, watch }) {
  const transcript = element.querySelector("#transcript");
  const scroller = element.querySelector("#scroller");
  const drawn = new WeakMap(); // Each block's HTML as the server sent it.
  let shown = null; // The conversation on screen.
  let ticket = 0; // Of the latest request. What earlier ones still bring is ignored.
  let sending = null; // That request's message, kept for its preview and for when sending fails.
  let stopped = false;
  let following = true;

  const composer = new Composer(element, (message) => {
    if (isBusy() || !(message.text.trim() || message.picture)) return;
    composer.set({});
    send({ ...message, typed: true });
  });

  function nextRequest(message) {
    [sending, stopped, following] = [message, false, true];
    return { conversation: currentConversation(), ticket: ++ticket };
  }

  async function send(message) {
    if (isBusy()) return;
    setBusy(true);
    const request = nextRequest(message);
    composer.focus();
    if (isUnreachable()) return fail(NOT_SENT);
    try {
      trigger("submit", {
        ...request,
        text: message.text,
        edited_draft: request.conversation === shown ? editedDraft(transcript) : null,
        retry: message.retry,
        picture: message.picture && (await asUpload(message.picture)),
      });
    } catch {
      fail("That file could not be read. Choose it again.");
    }
  }

  function fail(problem) {
    if (!isBusy()) return;
    setBusy(false);
    if (sending?.typed && composer.isEmpty) composer.set(sending);
    composer.refuse(problem);
  }

  function stop() {
    if (!isBusy()) return;
    trigger("stop");
    stopped = true;
    setBusy(false);
  }

  // An answer that is under way goes on, and is there when the user comes back to it.
  function open() {
    setBusy(false);
    trigger("select", nextRequest(null));
  }

  // Only changed blocks are replaced, so open folds, selections and edited drafts are left alone.
  function draw({ conversation, blocks, busy }) {
    busy &&= !stopped;
    const answering = isBusy();
    if (conversation !== shown) transcript.replaceChildren();
    blocks.forEach((html, place) => {
      const old = transcript.children[place];
      if (old && drawn.get(old) === html) return;
      const block = parse(html);
      drawn.set(block, html);
      if (old) reopenFolds(old, block);
      old ? old.replaceWith(block) : transcript.append(block);
      const pending = block.querySelector("[data-preview]");
      if (pending) sending?.picture ? preview(pending, sending.picture) : (pending.hidden = true);
    });
    while (transcript.children.length > blocks.length) transcript.lastChild.remove();
    element.querySelector("#welcome").hidden = blocks.length > 0;
    history.replaceState(null, "", location.pathname + (conversation && `#${encodeURIComponent(conversation)}`));
    markCurrent();
    setBusy(busy);
    if (answering ? following : conversation !== shown) scrollToLatest();
    if (answering && !busy) {
      forgetEdits(transcript);
      announce();
      trigger("focus");
    }
    if (!answering && conversation !== shown) composer.focus();
    shown = conversation;
  }

  // Follows a growing answer, but never so far that its verdict leaves the screen.
  function scrollToLatest() {
    const [message, answer] = [...transcript.children].slice(-2);
    if (!answer) return scroller.scrollTo(0, 0);
    const room = scroller.clientHeight / 3;
    scroller.scrollTo(0, Math.max(message.offsetTop - 16, answer.offsetTop - room));
  }

  function announce() {
    const first = transcript.lastElementChild?.querySelector(".parts > *");
    element.querySelector("#announcer").textContent = first?.innerText ?? "";
  }

  enableCards(transcript);
  onActions(element, {
    stop,
    retry: () => send({ retry: true }),
  });
  element.addEventListener("click", ({ target }) => {
    const text = target.closest("[data-say]")?.dataset.say;
    if (text) send({ text });
  });
  element.addEventListener("keydown", ({ key }) => key === "Escape" && stop());
  // A refused file has no picture to show; its caption appears instead.
  transcript.addEventListener("error", ({ target }) => (target.hidden = true), true);
  for (const gesture of ["wheel", "touchmove"]) {
    scroller.addEventListener(gesture, () => (following = false), { passive: true });
  }
  addEventListener("postcheck:check", ({ detail: post }) => {
    setBusy(false);
    history.pushState(null, "", location.pathname);
    draw({ conversation: "", blocks: [], busy: false });
    send(post);
  });
  document.addEventListener("click", ({ target }) => {
    if (target.id !== "skip") return;
    showTab("Chat");
    requestAnimationFrame(() => composer.focus());
  });
  addEventListener("focus", () => isUnreachable() || trigger("focus"));
  addEventListener("hashchange", open);
  addEventListener("postcheck:reopen", open);
  addEventListener("postcheck:failed", () => fail(NOT_SENT));
  element.querySelector("#welcome").hidden = Boolean(currentConversation()); // A starting server is slow to say so.
  watch("value", () => props.value?.ticket === ticket && draw(props.value));
  open();
}

function reopenFolds(old, block) {
  const open = [...old.querySelectorAll(".fold[open] > summary")].map((summary) => summary.textContent);
  for (const fold of block.querySelectorAll(".fold")) fold.open = open.includes(fold.firstElementChild.textContent);
}

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content.firstElementChild;
}
