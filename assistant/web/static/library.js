// The Library tab's buttons.

import { asUpload, onActions, onFiles, refuse, tooLarge } from "./controls.js";

export function start({ element, trigger }) {
  const input = element.querySelector("input");
  onActions(element, { sync: () => trigger("click"), import: () => input.click() });
  onFiles(input, async (files) => {
    const large = tooLarge(files);
    refuse(element, large ? "That file is over 25 MB. Import it with “postcheck library import FILE”." : "");
    if (!large) trigger("upload", await asUpload(files[0]));
  });
}
