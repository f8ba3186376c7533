// Keeps the widgets that show downloads and the library's progress up to date.

const EVERY_MILLISECONDS = 2000;
const UNREACHABLE = '<p class="banner" role="alert">Postcheck is not answering. Start it again, and this page will carry on.</p>';
const widgets = new Map();
let latest = {};

export function start({ element, props }) {
  widgets.set(element.closest(".block").id, props);
  show();
}

export const isUnreachable = () => latest.banner === UNREACHABLE;

function show() {
  for (const [name, props] of widgets) props.value = latest[name]?.trim() ?? "";
}

async function refresh() {
  try {
    const response = await fetch("/page/status");
    if (response.status === 401) location.assign("/sign-in");
    if (response.ok) latest = await response.json();
  } catch {
    latest = { ...latest, banner: UNREACHABLE };
    dispatchEvent(new Event("postcheck:failed"));
  }
  show();
}

async function poll() {
  if (!document.hidden) await refresh();
  setTimeout(poll, EVERY_MILLISECONDS);
}

addEventListener("postcheck:library-changed", refresh);
poll();
