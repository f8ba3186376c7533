// The message box: text, and one picture that is chosen, pasted or dropped.

import { onActions, onFiles, refuse, tooLarge } from "./controls.js";

const touchScreen = matchMedia("(pointer: coarse)");

export class Composer {
  #picture = null;
  #invitation;

  constructor(chat, onSend) {
    this.form = chat.querySelector("#composer");
    this.box = this.form.querySelector("textarea");
    this.#invitation = this.box.placeholder;
    const input = this.form.querySelector("input");
    onActions(this.form, { attach: () => input.click(), detach: () => this.#detach() });
    onFiles(input, (files) => this.#attach(files));

    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      onSend({ text: this.box.value, picture: this.#picture });
    });
    this.box.addEventListener("input", () => this.#fit());
    this.box.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.shiftKey && !event.isComposing && !touchScreen.matches) {
        event.preventDefault();
        this.form.requestSubmit();
      }
    });

    document.addEventListener("paste", (event) => {
      const { files, types } = event.clipboardData;
      // Word processors put a picture of the copied text beside the text itself.
      const isText = types.includes("text/plain") && types.includes("text/html");
      if (files.length && !isText && chat.offsetParent) {
        event.preventDefault();
        this.#attach([...files]);
      }
    });
    chat.addEventListener("dragover", (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      chat.classList.add("dropping");
    });
    chat.addEventListener("dragleave", () => chat.classList.remove("dropping"));
    chat.addEventListener("drop", (event) => {
      chat.classList.remove("dropping");
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      this.#attach([...event.dataTransfer.files]);
    });
  }

  get isEmpty() {
    return !this.box.value && !this.#picture;
  }

  set({ text = "", picture = null }) {
    this.box.value = text;
    this.#attach(picture ? [picture] : []);
    this.#fit();
  }

  focus() {
    if (!touchScreen.matches) this.box.focus();
  }

  refuse(message) {
    refuse(this.form, message);
  }

  #attach(files) {
    if (tooLarge(files.slice(0, 1))) {
      return this.refuse("That file is over 25 MB. Send a smaller copy or a screenshot of it.");
    }
    this.refuse(files.length > 1 ? "I took the first picture. To check many at once, use the Queue tab." : "");
    this.#picture = files[0] ?? null;
    const chip = this.form.querySelector("#attached");
    chip.hidden = !this.#picture;
    this.box.placeholder = this.#picture ? "Add its headline, or just send" : this.#invitation;
    if (!this.#picture) return;
    chip.querySelector("span").textContent = this.#picture.name;
    preview(chip.querySelector("img"), this.#picture);
    this.focus();
  }

  #detach() {
    this.#attach([]);
    this.focus();
  }

  #fit() {
    this.box.style.height = "";
    if (this.box.value) this.box.style.height = `${this.box.scrollHeight}px`;
  }
}

/** Shows the file in `image`, or hides `image` if the browser cannot draw that format. */
export function preview(image, file) {
  const address = URL.createObjectURL(file);
  image.onload = image.onerror = ({ type }) => {
    image.hidden = type === "error";
    URL.revokeObjectURL(address);
  };
  image.src = address;
}
