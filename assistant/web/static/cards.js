// Copying, saving and counting the text of draft and file cards.

import { onActions } from "./controls.js";

const cardOf = (button) => button.closest(":has(.copyable)");
const textOf = (card) => card.querySelector(".copyable").innerText.trimEnd();

export function enableCards(transcript) {
  onActions(transcript, { copy, edit, save });
  transcript.addEventListener("input", ({ target }) => {
    const card = target.closest(".draft");
    card.dataset.edited = "";
    count(card);
  });
}

/** The latest draft's text, if the user has changed it and no other post was checked since. */
export function editedDraft(transcript) {
  const card = [...transcript.querySelectorAll(".draft, .verdict")].at(-1);
  return card && "edited" in card.dataset ? textOf(card) : null;
}

/** The server has these edits now. Sent again, they would cancel an “undo”. */
export function forgetEdits(transcript) {
  for (const card of transcript.querySelectorAll("[data-edited]")) delete card.dataset.edited;
}

function edit(button) {
  const text = cardOf(button).querySelector(".copyable");
  text.focus();
  getSelection().collapse(text, text.childNodes.length);
}

export async function copy(button) {
  const card = cardOf(button);
  try {
    await navigator.clipboard.writeText(textOf(card));
  } catch {
    // Browsers offer no clipboard object on plain HTTP beyond localhost.
    getSelection().selectAllChildren(card.querySelector(".copyable"));
    if (!document.execCommand("copy")) return;
  }
  const label = button.querySelector("span");
  label.textContent = "Copied";
  setTimeout(() => (label.textContent = "Copy"), 1800);
}

function save(button) {
  const card = cardOf(button);
  const href = URL.createObjectURL(new Blob([`${textOf(card)}\n`]));
  Object.assign(document.createElement("a"), { href, download: card.dataset.name }).click();
  URL.revokeObjectURL(href);
}

/** The server counts, as it knows each platform's rules for links and emoji. */
async function count(card) {
  const text = textOf(card);
  const response = await fetch("/page/length", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ text, style: card.dataset.style }),
  });
  const length = response.ok ? await response.json() : [...text].length;
  if (text !== textOf(card)) return;
  card.querySelector("output").value = length;
  card.querySelector(".count").classList.toggle("over", length > (card.dataset.limit || Infinity));
}
