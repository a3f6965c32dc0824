// Keeps the board current. Only the sections that have changed are replaced.

const PAUSE_MS = 2000;

/** The markup that each section was last given. @type {Map<string, string>} */
const shown = new Map();

/** Whether the reader is selecting text in it, as to copy a command. @param {Element} section */
function isInUse(section) {
  const selection = getSelection();
  return selection !== null && !selection.isCollapsed && selection.containsNode(section, true);
}

async function refresh() {
  const response = await fetch(`/board${location.search}`);
  if (!response.ok) throw new Error(await response.text());
  const board = document.createElement("template");
  board.innerHTML = await response.text();
  for (const fresh of [...board.content.children]) {
    const section = document.getElementById(fresh.id);
    if (section && shown.get(fresh.id) !== fresh.innerHTML && !isInUse(section)) {
      shown.set(fresh.id, fresh.innerHTML);
      section.replaceWith(fresh);
    }
  }
}

async function follow() {
  if (!document.hidden) {
    const isOffline = await refresh().then(() => false, () => true);
    document.getElementById("offline")?.toggleAttribute("hidden", !isOffline);
  }
  setTimeout(follow, PAUSE_MS);
}

setTimeout(follow, PAUSE_MS);
