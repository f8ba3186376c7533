// The Queue tab's form: pasted posts, or files that are chosen or dropped.

import { asUpload, onActions, onFiles, refuse, tooLarge } from "./controls.js";

export function start({ element, trigger }) {
  const box = element.querySelector("textarea");
  const input = element.querySelector("[type=file]");

  async function submit(text, files) {
    const large = tooLarge([new Blob([text]), ...files]);
    refuse(element, large ? "That is over 25 MB. For more, use “postcheck batch FILE --out FILE”." : "");
    if (large) return;
    const replies = element.querySelector("[type=checkbox]").checked;
    trigger("submit", { text, files: await Promise.all(files.map(asUpload)), replies });
  }

  onActions(element, { upload: () => input.click() });
  onFiles(input, (files) => submit("", files));
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    box.value.trim() ? submit(box.value, []) : box.focus();
  });
  element.addEventListener("drop", (event) => {
    if (event.dataTransfer.files.length) submit("", [...event.dataTransfer.files]);
  });
}
