// What every widget's script needs: buttons by name, files as bytes, and a line for refusals.

const LARGEST_UPLOAD = 25 * 1024 * 1024;

/** Calls `actions[name](button)` for a click on a button marked `data-action="name"`. */
export function onActions(element, actions) {
  element.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-action]");
    if (button) actions[button.dataset.action]?.(button);
  });
}

/** Calls `take(files)` for each choice, even of the same file twice. */
export function onFiles(input, take) {
  input.addEventListener("change", () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) take(files);
  });
}

export function tooLarge(files) {
  return files.reduce((sum, file) => sum + file.size, 0) > LARGEST_UPLOAD;
}

/** The file as `widgets.Upload` takes it. */
export function asUpload(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, data: reader.result.split(";base64,")[1] ?? "" });
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

/** Shows the message in the widget's alert, or hides the alert if there is none. */
export function refuse(element, message) {
  const alert = element.querySelector("p[role=alert]");
  alert.textContent = message;
  alert.hidden = !message;
}
