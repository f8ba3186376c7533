// The list of saved conversations. The address's #fragment names the open one.

import { showTab } from "./shell.js";

function openConversation(id) {
  showTab("Chat");
  history.pushState(null, "", `${location.pathname}#${encodeURIComponent(id)}`);
  dispatchEvent(new Event("postcheck:reopen"));
}

export function currentConversation() {
  return decodeURIComponent(location.hash.slice(1));
}

export function markCurrent() {
  const links = [...document.querySelectorAll("#conversations [data-conversation]")];
  const current = links.find((link) => link.dataset.conversation === currentConversation());
  for (const link of links) {
    link.parentElement.ariaCurrent = link === current ? "true" : null;
    link.tabIndex = link === (current ?? links[0]) ? 0 : -1; // The arrow keys reach the others.
  }
}

function moveFocus(event) {
  const row = event.target.closest("li");
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  next.querySelector("a").focus();
}

export function start({ element, trigger, watch }) {
  watch("value", markCurrent);
  element.addEventListener("keydown", moveFocus);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("[data-conversation]");
    if (link && !(event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      openConversation(link.dataset.conversation);
    }
    const bin = event.target.closest("[data-delete]");
    if (bin && confirm("Delete this conversation and its pictures?")) {
      trigger("delete", { conversation: bin.dataset.delete });
      document.querySelector("#new-check").focus(); // The bin is about to go.
    }
  });
}
