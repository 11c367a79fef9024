// @ts-check
// This file keeps the page in step with the server, and passes on what a person presses.
import {addNote, clear, dismiss, loadTimeline, showOlder} from "./actions.js";
import {backTo, cardsOf, layOut, remove, rows, setTopic, setWindows, state, tick, windows} from "./layout.js";
import {follow} from "./stream.js";
import {$, hold, write} from "./topics.js";

/**
 * @typedef {{now?: string, whole?: boolean, set?: import("./topics.js").Topic[], gone?: string[],
 *   agents?: import("./topics.js").AgentWindow[], troubles?: string[], unknown?: string[], unsure?: boolean}} Update
 */

let title = "", isHub = false, lastHeard = Date.now(), lastWindows = "";

/** @param {import("./stream.js").News} news */
function hear({kind, data}) {
  state.isRevoked = kind === "revoked";
  if (kind === "hello") {
    title = data.title;
    isHub = data.hub;
    write($("#title"), title);
    write($("#empty-channel"), isHub ? " --channel team" : "");
  }
  if (kind === "hello" || state.isRevoked) {
    $("#note").hidden = state.isRevoked || data.read_only;
    document.body.classList.toggle("read-only", $("#note").hidden);
  }
  if (kind === "event") receive(data);
  if (state.isRevoked) receive({whole: true, unsure: true});
  showConnection(kind === "lost" || state.isRevoked, kind === "lost" ? data : undefined);
}

/** @param {Update} event */
function receive(event) {
  if (event.now) {
    lastHeard = Date.now();
    state.skew = Date.parse(event.now) - lastHeard;
  }
  const present = new Set(event.set?.map(topic => topic.key));
  for (const key of event.whole ? [...rows.keys()] : event.gone ?? []) if (!present.has(key)) rows.delete(key);
  for (const topic of event.set ?? []) {
    for (const card of cardsOf(setTopic(topic))) if (!$(".timeline", card).hidden) setTimeout(loadTimeline, 100, card, topic);
  }
  write($("#troubles"), event.troubles?.join("\n") ?? "");
  write($("#unknown"), event.unknown ? `This board may miss a window that needs you: ${event.unknown.join(". Also, ")}.` : "");
  const ofWindows = JSON.stringify([event.agents, event.unsure]);
  if (event.whole || event.set || event.gone || ofWindows !== lastWindows) {
    lastWindows = ofWindows;
    state.isUnsure = event.unsure ?? false;
    setWindows(event.agents ?? []);
    layOut();
  }
}

/** @type {(isLost: boolean, reason?: string) => void} */
function showConnection(isLost, reason) {
  const since = new Date(lastHeard).toLocaleTimeString();
  const advice = isHub ? "If this lasts, ask whoever runs the hub whether it is up, and at which address."
    : "If the board has stopped or moved to another port, run topicline board and open the URL that it prints.";
  let text = "";
  if (state.isRevoked) {
    text = `Disconnected since ${since}: this token was revoked. Open a URL with a new one.`;
  } else if (isLost) {
    text = `Connection lost since ${since}. What you see may be out of date. This page keeps trying. ${reason ?? advice}`;
  }
  write($("#lost"), text);
  write($("#live"), isLost ? "Offline" : "Live");
  document.body.dataset.connection = isLost ? "lost" : "live";
  document.body.style.setProperty("--banner", `${isLost ? $("#lost").offsetHeight : 0}px`);
  document.title = `${state.needing ? `(${state.needing}) ` : ""}${isLost ? "offline · " : ""}topicline · ${title}`;
}

/** The second half of a double click or tap on one of these cards would close what the first has opened. */
const justToggled = new WeakSet();

/**
 * Opens or closes what is under a card, and reports whether it has opened.
 * @type {(card: HTMLElement, event: MouseEvent) => boolean}
 */
function toggle(card, event) {
  const isSelecting = !(/** @type {Element} */ (event.target)).closest("button") && !getSelection()?.isCollapsed;
  if (isSelecting || justToggled.has(card)) return false;
  const isKey = event.detail === 0;
  if (!isKey) {
    justToggled.add(card);
    hold([], event).then(() => justToggled.delete(card));
  }
  const more = $(".more", card);
  more.hidden = !more.hidden;
  $(".name", card).ariaExpanded = String(!more.hidden);
  return !more.hidden;
}

$("main").addEventListener("click", (/** @type {MouseEvent} */ event) => {
  const target = /** @type {HTMLElement} */ (event.target), card = /** @type {HTMLElement | null} */ (target.closest(".card"));
  const key = card?.dataset.key ?? "", topic = rows.get(key)?.topic, agent = windows.get(key)?.agent;
  if (!card || card.classList.contains("leaving")) return;
  if (agent && target.closest(".dismiss")) {
    remove(key, event, gone => dismiss(agent, gone));
  } else if (topic && target.closest(".clear")) {
    remove(key, event, gone => clear(topic, gone, () => backTo(key)));
  } else if (topic && target.closest(".older")) {
    showOlder(card, topic, event);
  } else if (!target.closest("a, .more") && toggle(card, event) && topic) {
    loadTimeline(card, topic);
  }
});

$("#note").addEventListener("submit", addNote);
$("#filter").addEventListener("input", layOut);
document.addEventListener("keydown", event => {
  if (event.key === "/" && !(event.target instanceof HTMLInputElement)) {
    event.preventDefault();
    $("#filter").focus();
  }
});

// The cookie has the token now, and a wall screen should not show it.
history.replaceState(null, "", location.pathname);
follow(hear);
setInterval(tick, 1000);
