// Fetches the page again every few seconds, and patches only the DOM nodes that differ.

const refreshToggle = document.getElementById("refresh-toggle");
const staleBanner = document.getElementById("stale");
const refresher = document.getElementById("refresh");
const STATE_LABELS = { live: "Live", paused: "Paused", stale: "Offline" };
const HOVER_DELAY_MILLIS = 1500;

let paused = false;
let refreshedAt = new Date();
let hoveredAt = 0;

// A button's key includes its command, so that a focused button is never reused for a different command.
function getNodeKey(node) {
  return node instanceof Element
    ? [node.nodeName, node.id, node.getAttribute("hx-post"), node.matches("button") && node.value].join(" ")
    : node.nodeName;
}

function patchAttributes(current, updated) {
  for (const name of new Set([...current.getAttributeNames(), ...updated.getAttributeNames()])) {
    const value = updated.getAttribute(name);
    if (name === "open" || value === current.getAttribute(name)) continue;
    if (value === null) current.removeAttribute(name);
    else current.setAttribute(name, value);
  }
}

// Patches in place, since replacing the page would lose the focus, the selection, form input and the charts.
function patchNode(current, updated) {
  if (!(current instanceof Element)) {
    if (current.nodeValue !== updated.nodeValue) current.nodeValue = updated.nodeValue;
    return;
  }
  patchAttributes(current, updated);
  if (current.matches(".plot")) return;
  const childrenById = new Map([...current.children].filter((child) => child.id).map((child) => [child.id, child]));
  let next = current.firstChild;
  for (const child of [...updated.childNodes]) {
    const match = child.id ? childrenById.get(child.id) : next;
    if (match && getNodeKey(match) === getNodeKey(child)) {
      if (match === next) next = next.nextSibling;
      else current.insertBefore(match, next);
      patchNode(match, child);
    } else {
      current.insertBefore(child, next);
    }
  }
  while (next) {
    const removed = next;
    next = next.nextSibling;
    removed.remove();
  }
}

htmx.defineExtension("patch", {
  handleSwap(style, target, fragment) {
    const focused = document.activeElement;
    patchNode(target, fragment.querySelector("#main"));
    if (focused.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
    htmx.process(target);
    document.dispatchEvent(new Event("patched"));
    return [];
  },
});

function showState(state) {
  refreshToggle.dataset.state = state;
  refreshToggle.textContent = STATE_LABELS[state];
  staleBanner.hidden = state !== "stale";
  if (state === "stale") {
    staleBanner.textContent = `This page cannot be updated, and shows data from ${refreshedAt.toISOString().slice(11, 19)} UTC. Retrying.`;
  }
}

function refreshPage() {
  htmx.trigger(refresher, "refresh");
}

function refreshIfIdle() {
  // Skip the refresh after the pointer moves over a button, so that rows do not shift before the click.
  if (!paused && !document.hidden && Date.now() - hoveredAt > HOVER_DELAY_MILLIS) refreshPage();
}

refresher.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) refreshedAt = new Date();
  showState(paused ? "paused" : detail.successful ? "live" : "stale");
});
refreshToggle.addEventListener("click", () => {
  paused = !paused;
  showState(paused ? "paused" : "live");
  refreshIfIdle();
});
document.addEventListener("pointermove", ({ target }) => {
  if (target.closest?.("main button[hx-post]")) hoveredAt = Date.now();
});
document.addEventListener("visibilitychange", refreshIfIdle);
document.addEventListener("action-completed", refreshPage);
setInterval(refreshIfIdle, 1000 * refreshToggle.dataset.refreshSeconds);
