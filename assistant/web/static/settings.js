// The Settings tab's choices.

import { onActions } from "./controls.js";
import { setTheme, showTab, theme } from "./shell.js";

export function start({ element, trigger, watch }) {
  const field = (name) => element.querySelector(`[name=${name}]`);
  function showChoices() {
    for (const menu of element.querySelectorAll("select")) {
      menu.value = menu.name === "theme" ? theme() : menu.querySelector("[selected]").value;
    }
  }
  watch("value", showChoices);
  showChoices();

  element.addEventListener("change", ({ target }) => {
    if (target.name === "theme") setTheme(target.value);
    else trigger("input", { style: field("style").value, detail: field("detail").value });
  });
  onActions(element, {
    clear() {
      if (!confirm("Delete all your conversations and their pictures? This cannot be undone.")) return;
      trigger("clear");
      showTab("Chat");
    },
  });
}
