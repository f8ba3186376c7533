// The Queue tab's form: pasted posts, or files that are chosen or dropped.

import { asUpload, onActions, onFiles, refuse, tooLarge } from "./controls.js";
import { mayDiscardResults } from "./queue_results.js";

export function start({ element, trigger, watch }) {
  const box = element.querySelector("textarea");
  const input = element.querySelector("[type=file]");
  let pasted = "";
  watch("value", () => box.value === pasted && (box.value = "")); // The server has taken them.

  async function submit(text, files) {
    const large = tooLarge([new Blob([text]), ...files]);
    refuse(element, large ? "That is over 25 MB. For more, use “postcheck batch FILE --out FILE”." : "");
    if (large || !mayDiscardResults()) return;
    pasted = text;
    const replies = element.querySelector("select").value;
    trigger("submit", { text, files: await Promise.all(files.map(asUpload)), replies });
  }

  onActions(element, { upload: () => input.click(), example: (button) => submit(button.dataset.posts, []) });
  onFiles(input, (files) => submit("", files));
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    box.value.trim() ? submit(box.value, []) : box.focus();
  });
  element.addEventListener("drop", (event) => {
    if (event.dataTransfer.files.length) submit("", [...event.dataTransfer.files]);
  });
}
