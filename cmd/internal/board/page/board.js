// @ts-check
// This file keeps the page in step with the server, and carries out what a person asks for.
import {$, arrange, drawAgent, drawTimeline, drawTimes, drawTopic, stamp, write} from "./topics.js";
import {follow} from "./stream.js";
import {toast} from "./toasts.js";

/** @typedef {import("./topics.js").Topic} Topic */
/** @typedef {{topic: Topic, card: HTMLElement, urgent?: HTMLElement}} Row A topic that needs a person has a second card. */

/** @type {Map<string, Row>} */
const rows = new Map();
/** @type {Map<string, HTMLElement>} */
const groups = new Map(), agentCards = new Map();
/** @type {import("./topics.js").Agent[]} */
let agents = [];
let title = "", needing = 0;
/** The server's clock is this far ahead of the browser's. */
let skew = 0;
let lastHeard = Date.now(), isLost = false, isRevoked = false, isUnsure = true;
/** When a focused card goes, the focus moves to the fallback. It moves on to the card with the key awaited, once that is back. */
let fallback = $("main"), awaited = "";

const byText = new Intl.Collator(undefined, {numeric: true}).compare;
/** @type {(row: Row) => HTMLElement[]} */
const cardsOf = row => row.urgent ? [row.card, row.urgent] : [row.card];

/** @param {import("./stream.js").News} news */
function hear({kind, data}) {
  [isLost, isRevoked] = [kind === "lost" || kind === "revoked", kind === "revoked"];
  if (kind === "hello") {
    write($("#title"), title = data.title);
    write($("#empty-channel"), data.hub ? " --channel team" : "");
  }
  if (kind === "hello" || isRevoked) document.body.classList.toggle("read-only", $("#note").hidden = isRevoked || data.read_only);
  if (kind === "event" || isRevoked) receive(data ?? {whole: true});
  showConnection();
}

/** @param {{now?: string, whole?: boolean, set?: Topic[], gone?: string[], agents?: typeof agents, troubles?: string[], unsure?: boolean}} event */
function receive(event) {
  if (event.now) [skew, lastHeard] = [Date.parse(event.now) - Date.now(), Date.now()];
  const present = new Set(event.set?.map(topic => topic.key));
  for (const key of event.whole ? [...rows.keys()] : event.gone ?? []) if (!present.has(key)) rows.delete(key);
  for (const topic of event.set ?? []) {
    const row = rows.get(topic.key) ?? {topic, card: stamp("topic")};
    rows.set(topic.key, row);
    row.topic = topic;
    row.urgent = topic.overdue || topic.level === "error" ? row.urgent ?? stamp("topic") : undefined;
    for (const card of cardsOf(row)) {
      drawTopic(card, topic);
      drawTimes(card, topic, Date.now() + skew);
      if (!$(".timeline", card).hidden) setTimeout(loadTimeline, 100, card, topic);
    }
  }
  const before = JSON.stringify([agents, isUnsure]);
  [agents, isUnsure] = [event.agents ?? [], event.unsure ?? false];
  write($("#troubles"), event.troubles?.join("\n") ?? "");
  if (event.whole || event.set || event.gone || before !== JSON.stringify([agents, isUnsure])) layOut();
}

/** @type {() => Element[]} */
const names = () => [...document.querySelectorAll("button.name")];

/**
 * Returns the name of the nearest card of another topic.
 * @type {(names: Element[], card: Element | null) => Element}
 */
function neighbour(names, card) {
  const position = names.findIndex(name => card?.contains(name)), key = card?.getAttribute("data-key");
  const isOther = (/** @type {Element} */ name) => name.isConnected && name.closest(".card")?.getAttribute("data-key") !== key;
  return [...names.slice(position), ...names.slice(0, position).reverse()].find(isOther) ?? $("main");
}

// Cards are in the order of their names, so that an update moves nothing.
function layOut() {
  const words = $("#filter").value.toLowerCase().split(/\s+/).filter(Boolean), hadFocus = document.activeElement;
  const namesBefore = names(), focusedCard = hadFocus?.closest(".card");
  /** @type {(...texts: (string | undefined)[]) => boolean} */
  const matches = (...texts) => words.every((/** @type {string} */ word) => texts.some(text => text?.toLowerCase().includes(word)));
  const shown = [...rows.values()]
    .filter(({topic, card}) => matches(topic.topic, topic.text ?? topic.value, card.dataset.level, topic.group.title, topic.channel))
    .sort(({topic: a}, {topic: b}) => a.group.rank - b.group.rank || byText(a.group.title, b.group.title) || byText(a.topic, b.topic));

  /** @type {Map<HTMLElement, HTMLElement[]>} */
  const members = new Map();
  for (const {topic: {group}, card} of shown) {
    const id = JSON.stringify(group), section = groups.get(id) ?? stamp("group");
    if (!members.has(section)) {
      groups.set(id, section);
      members.set(section, []);
      write($("bdi", section), group.title);
      write($(".kind", section), group.kind);
      $("h2", section).title = group.path ?? "";
    }
    members.get(section)?.push(card);
  }
  for (const [section, cards] of members) {
    arrange($("ul", section), cards);
    section.classList.toggle("wide", cards.length > 8);
  }
  for (const [id, section] of groups) if (!members.has(section)) groups.delete(id);
  arrange($("#groups"), [...members.keys()]);

  for (const key of agentCards.keys()) if (!agents.some(agent => agent.key === key)) agentCards.delete(key);
  const waiting = agents.filter(agent => matches(agent.name, agent.reason, agent.words, agent.folder, "waiting")).map(agent => {
    const card = agentCards.get(agent.key) ?? stamp("agent");
    agentCards.set(agent.key, card);
    drawAgent(card, agent, Date.now() + skew);
    return card;
  });
  const urgent = [...waiting, ...shown.flatMap(row => row.urgent ?? [])];
  arrange($("#needs ul"), urgent);
  write($("#needs .count"), String(urgent.length));

  const count = agents.length + [...rows.values()].filter(row => row.urgent).length;
  if (count !== needing) write($("#announcer"), count === 1 ? "1 thing needs you" : `${count} things need you`);
  needing = count;
  $("#needs").hidden = urgent.length === 0;
  $("#calm").hidden = count > 0 || rows.size === 0 || isUnsure;
  $("#empty").hidden = rows.size > 0 || isRevoked;
  write($("#no-match"), rows.size > 0 && shown.length + urgent.length === 0 ? "Nothing matches the filter." : "");
  if (focusedCard && !hadFocus?.isConnected) fallback = neighbour(namesBefore, focusedCard);
  if (hadFocus && hadFocus !== document.activeElement) (hadFocus.isConnected ? hadFocus : fallback).focus({preventScroll: true});
  if (document.activeElement === fallback && rows.has(awaited)) backTo(awaited);
}

/**
 * Puts the focus on a topic's card or, while that is gone, next to where it was.
 * @type {(key: string) => void}
 */
function backTo(key) {
  const card = rows.get(key)?.card;
  if (!fallback.isConnected) fallback = $("main");
  awaited = card?.isConnected ? "" : key;
  (card?.isConnected ? $(".name", card) : fallback).focus({preventScroll: true});
}

function showConnection() {
  const since = new Date(lastHeard).toLocaleTimeString();
  document.body.dataset.connection = isLost ? "lost" : "live";
  write($("#live"), isLost ? "Offline" : "Live");
  write($("#lost"), isRevoked ? `Disconnected since ${since}: this token was revoked. Open a URL with a new one.`
    : isLost ? `Connection lost since ${since}. What you see may be out of date. Trying again…` : "");
  document.title = `${needing ? `(${needing}) ` : ""}${isLost ? "offline · " : ""}topicline · ${title}`;
}

function tick() {
  const now = Date.now() + skew;
  for (const row of rows.values()) for (const card of cardsOf(row)) drawTimes(card, row.topic, now);
  for (const agent of agents) if (agentCards.has(agent.key)) drawAgent(/** @type {HTMLElement} */ (agentCards.get(agent.key)), agent, now);
  }

/** @type {(path: string, init?: RequestInit) => Promise<any>} */
async function ask(path, init) {
  const response = await fetch(path, {...init, signal: AbortSignal.timeout(20_000)}).catch(() => {
    throw new Error("the board cannot be reached");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @type {(card: HTMLElement, topic: Topic) => Promise<void>} */
async function loadTimeline(card, topic) {
  const timeline = $(".timeline", card);
  timeline.ariaLabel = `History of ${topic.topic}`;
  await ask(`history?${new URLSearchParams({topic: topic.topic, key: topic.key, pages: timeline.dataset.pages ?? "1"})}`)
    .then(history => drawTimeline(timeline, history), error => toast(`No history: ${error.message}`));
}

/**
 * Returns what asks the server to take a change back, if it has offered that.
 * @type {(change: {topic: string, undo?: string}, done: string) => (() => Promise<string>) | undefined}
 */
function undoOf({topic, undo}, done) {
  if (!undo) return undefined;
  return async () => (await ask(`undo/${undo}`, {method: "POST"})).overtaken ? `${topic} has a newer value, which stays.` : done;
}

/** @type {(topic: Topic, button: Element) => Promise<void>} */
async function clear(topic, button) {
  const change = await ask(`clear/${topic.key}`, {method: "POST"});
  const hasMovedOn = document.activeElement !== button && (button.isConnected || document.activeElement !== fallback);
  const undo = toast(`Cleared ${topic.topic}.`, undoOf(change, `Put ${topic.topic} back.`), () => backTo(topic.key));
  if (hasMovedOn) return;
  if (button.isConnected) fallback = neighbour(names(), button.closest(".card"));
  undo.focus({preventScroll: true});
}

/** @type {MouseEvent | undefined} */
let lastClear;

/**
 * After a clear the next card slides under the pointer, so the second half of a double click or tap must do nothing.
 * @type {(event: MouseEvent) => boolean}
 */
function isSecondClick(event) {
  if (!lastClear || event.detail === 0 || Math.hypot(event.x - lastClear.x, event.y - lastClear.y) > 20) return false;
  return event.timeStamp - lastClear.timeStamp < (event.detail > 1 ? 2000 : 600);
}

$("main").addEventListener("click", (/** @type {MouseEvent} */ event) => {
  const target = /** @type {HTMLElement} */ (event.target), card = /** @type {HTMLElement | null} */ (target.closest(".card"));
  const topic = rows.get(card?.dataset.key ?? "")?.topic;
  if (isSecondClick(event)) return event.preventDefault();
  if (card && topic && target.closest(".older")) {
    $(".timeline", card).dataset.pages = Number($(".timeline", card).dataset.pages ?? 1) + 1;
    loadTimeline(card, topic);
  }
  if (!card || !topic || target.closest("a, .timeline")) return;
  if (target.closest(".clear")) {
    lastClear = event;
    clear(topic, target).catch(error => toast(`Not cleared: ${error.message}`));
  } else if (target.closest("button") || getSelection()?.isCollapsed) {
    const opens = $(".timeline", card).hidden;
    $(".timeline", card).hidden = !opens;
    $(".name", card).ariaExpanded = String(opens);
    if (opens) loadTimeline(card, topic);
  }
});

$("#note").addEventListener("submit", async (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  const input = $("#note-text"), value = input.value;
  if (!value.trim()) return;
  try {
    const change = await ask("notes", {method: "POST", body: value});
    if (input.value === value) input.value = "";
    toast(`Added ${change.topic}.`, undoOf(change, `Removed ${change.topic}.`), () => input.focus());
  } catch (error) {
    toast(`Not added: ${/** @type {Error} */ (error).message}`);
  }
});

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
