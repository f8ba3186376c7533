// The Library tab's list of the user's private checks.

import { onActions } from "./controls.js";

export function start({ element, trigger }) {
  onActions(element, {
    forget({ dataset }) {
      if (confirm("Delete this check and its picture?")) trigger("delete", { id: dataset.id });
    },
  });
}
