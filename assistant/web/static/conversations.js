// The list of saved conversations. The address's #fragment names the open one.

import { showTab } from "./shell.js";

export function openConversation(id) {
  showTab("Chat");
  if (document.body.hasAttribute("data-busy")) return;
  history.pushState(null, "", `${location.pathname}#${encodeURIComponent(id)}`);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function currentConversation() {
  return decodeURIComponent(location.hash.slice(1));
}

export function markCurrent() {
  for (const link of document.querySelectorAll("#conversations [data-conversation]")) {
    link.parentElement.ariaCurrent = link.dataset.conversation === currentConversation() ? "true" : null;
  }
}

export function start({ element, trigger, watch }) {
  watch("value", markCurrent);
  element.closest("#side").addEventListener("click", (event) => {
    const link = event.target.closest("[data-conversation]");
    if (link && !(event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      openConversation(link.dataset.conversation);
    }
    const bin = event.target.closest("[data-delete]");
    if (bin && !document.body.hasAttribute("data-busy") && confirm("Delete this conversation and its pictures?")) {
      trigger("delete", { conversation: bin.dataset.delete, open: currentConversation() });
    }
  });
}
