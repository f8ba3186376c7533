// The Queue tab's results: stopping, clearing, narrowing the list, and opening a post in the chat.

import { copy } from "./cards.js";
import { onActions } from "./controls.js";
import { showTab } from "./shell.js";

export function mayDiscardResults() {
  return !document.querySelector("#queue-results .groups") || confirm("Discard the current results? Cancel to export them first.");
}

export function start({ element, trigger, watch }) {
  // Groups move as results come in, so the open ones are remembered by their first post.
  const opened = new Set();
  element.addEventListener("click", ({ target }) => {
    const group = target.closest("summary")?.parentElement;
    if (group) opened[group.open ? "delete" : "add"](group.dataset.first);
  });
  let only = null; // The verdict that the list is narrowed to.

  function arrange() {
    const groups = element.querySelectorAll("details");
    if (!groups.length) {
      opened.clear();
      only = null;
    }
    for (const group of groups) {
      group.open = opened.has(group.dataset.first);
      group.parentElement.hidden = only !== null && !group.classList.contains(only);
    }
    for (const button of element.querySelectorAll("[data-tone]")) button.ariaPressed = button.dataset.tone === only;
  }
  watch("value", arrange);

  onActions(element, {
    stop: () => trigger("stop"),
    clear: () => mayDiscardResults() && trigger("clear"),
    narrow({ dataset }) {
      only = only === dataset.tone ? null : dataset.tone;
      arrange();
    },
    reveal({ dataset }) {
      only = null;
      opened.add(dataset.group);
      arrange();
      const summary = element.querySelector(`[data-first="${dataset.group}"] summary`);
      summary.focus({ preventScroll: true });
      summary.scrollIntoView({ block: "center" });
    },
    open,
    copy,
  });
}

async function open(button) {
  const response = await fetch(`/page/queue/${button.dataset.place}`);
  if (!response.ok) return location.reload();
  const { text, picture } = await response.json();
  const file = picture && new File([Uint8Array.from(atob(picture), (byte) => byte.charCodeAt(0))], "picture");
  showTab("Chat");
  dispatchEvent(new CustomEvent("postcheck:check", { detail: { text, picture: file } }));
}
