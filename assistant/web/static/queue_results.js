// The Queue tab's results: stopping, clearing, and opening a post in the chat.

import { copy } from "./cards.js";
import { onActions } from "./controls.js";
import { showTab } from "./shell.js";

export function start({ element, trigger, watch }) {
  // Groups move as results come in, so the open ones are remembered by their first post.
  const opened = new Set();
  element.addEventListener("click", ({ target }) => {
    const group = target.closest("summary")?.parentElement;
    if (group) opened[group.open ? "delete" : "add"](group.dataset.first);
  });
  watch("value", () => {
    const groups = element.querySelectorAll("details");
    if (!groups.length) opened.clear();
    for (const group of groups) group.open = opened.has(group.dataset.first);
  });

  onActions(element, { stop: () => trigger("stop"), clear: () => trigger("clear"), open, copy });
}

async function open(button) {
  const response = await fetch(`/page/queue/${button.dataset.place}`);
  if (!response.ok) return location.reload();
  const { text, picture } = await response.json();
  const file = picture && new File([Uint8Array.from(atob(picture), (byte) => byte.charCodeAt(0))], "picture");
  showTab("Chat");
  dispatchEvent(new CustomEvent("postcheck:check", { detail: { text, picture: file } }));
}
