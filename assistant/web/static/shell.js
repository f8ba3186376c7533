// What belongs to the whole page: the theme, the phone's drawer, and moving between tabs.

const THEME = "postcheck-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function theme() {
  return localStorage.getItem(THEME) ?? "system";
}

export function setTheme(choice) {
  localStorage.setItem(THEME, choice);
  applyTheme();
}

function applyTheme() {
  const dark = theme() === "system" ? systemIsDark.matches : theme() === "dark";
  if (document.body.classList.contains("dark") !== dark) document.body.classList.toggle("dark");
}

export function showTab(name) {
  [...document.querySelectorAll("#tabs [role=tab]")].find((tab) => tab.textContent.trim() === name)?.click();
  setDrawer(false);
}

const isDrawerOpen = () => document.body.hasAttribute("data-drawer-open");

function setDrawer(open) {
  if (open === isDrawerOpen()) return;
  document.body.toggleAttribute("data-drawer-open", open);
  const button = document.querySelector("button[data-drawer]");
  button.ariaExpanded = open;
  (open ? document.querySelector("#new-check") : button).focus();
}

const closeDisclosure = () => document.querySelector(".disclosure")?.removeAttribute("open");

// Gradio sets the same class from the system's preference, so the user's choice is put back.
new MutationObserver(applyTheme).observe(document.body, { attributeFilter: ["class"] });
applyTheme();

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-drawer]")) setDrawer(!isDrawerOpen());
  const link = target.closest("[data-tab]");
  if (link) showTab(link.dataset.tab);
  if (!target.closest(".disclosure")) closeDisclosure();
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  setDrawer(false);
  closeDisclosure();
});

// A file dropped beside its target would otherwise replace the page.
for (const type of ["dragover", "drop"]) {
  document.addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
