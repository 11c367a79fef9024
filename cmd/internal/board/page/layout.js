// @ts-check
// This file keeps the cards, and puts them in their places.
import {$, arrange, drawTimes, drawTopic, drawWindow, hold, stamp, write} from "./topics.js";

/** @typedef {import("./topics.js").Topic} Topic */
/** @typedef {import("./topics.js").Group} Group */
/** @typedef {import("./topics.js").AgentWindow} AgentWindow */
/** @typedef {{topic: Topic, card: HTMLElement, urgent?: HTMLElement}} Row A topic that needs a person has a second card. */
/** @typedef {{agent: AgentWindow, card: HTMLElement}} WindowRow */

/** @type {Map<string, Row>} */
export const rows = new Map();
/** @type {Map<string, WindowRow>} */
export const windows = new Map();
/** skew is how far the server's clock is ahead of the browser's, and needing counts what needs a person. */
export const state = {skew: 0, needing: 0, isUnsure: true, isRevoked: false};

/** @type {Map<string, {group: Group, section: HTMLElement}>} */
const groups = new Map();
/** A card that this page removes is first kept, and then hidden, whatever the server says meanwhile. @type {Map<string, any>} */
const kept = new Map();
/** @type {Set<string>} */
const hidden = new Set();
/**
 * The windows as they are laid out. They keep their places while one is kept, or the next would slide under a second tap.
 * @type {WindowRow[]}
 */
let placed = [];
/** While a person is removing cards, no section goes or shrinks. This is the timer that ends that, or zero. */
let settling = 0;
/** When a focused card goes, the focus moves to the fallback. It moves on to the card with the key awaited, once that is back. */
let fallback = $("main"), awaited = "";

const byText = new Intl.Collator(undefined, {numeric: true}).compare;
/** @type {(row: {card: HTMLElement, urgent?: HTMLElement}) => HTMLElement[]} */
export const cardsOf = row => row.urgent ? [row.card, row.urgent] : [row.card];
/** @type {() => Element[]} */
const names = () => [...document.querySelectorAll("button.name")];

/** @type {(topic: Topic) => Row} */
export function setTopic(topic) {
  const row = rows.get(topic.key) ?? {topic, card: stamp("topic")};
  rows.set(topic.key, row);
  row.topic = topic;
  row.urgent = topic.overdue || topic.level === "error" ? row.urgent ?? stamp("topic") : undefined;
  for (const card of cardsOf(row)) {
    drawTopic(card, topic);
    drawTimes(card, topic, Date.now() + state.skew);
  }
  return row;
}

/** @type {(agents: AgentWindow[]) => void} */
export function setWindows(agents) {
  const before = new Map(windows);
  windows.clear();
  for (const agent of agents) windows.set(agent.key, {agent, card: before.get(agent.key)?.card ?? stamp("window")});
  tickWindows();
}

function tickWindows() {
  for (const {agent, card} of windows.values()) {
    const topics = (agent.topics ?? []).flatMap(key => rows.get(key)?.topic ?? []);
    drawWindow(card, agent, topics, Date.now() + state.skew);
  }
}

export function tick() {
  for (const row of rows.values()) for (const card of cardsOf(row)) drawTimes(card, row.topic, Date.now() + state.skew);
  tickWindows();
}

/**
 * Returns the name of the nearest card of another topic.
 * @type {(names: Element[], card: Element | null) => Element}
 */
function neighbour(names, card) {
  const position = names.findIndex(name => card?.contains(name)), key = card?.getAttribute("data-key");
  const isOther = (/** @type {Element} */ name) => name.isConnected && name.closest(".card")?.getAttribute("data-key") !== key;
  return [...names.slice(position), ...names.slice(0, position).reverse()].find(isOther) ?? $("main");
}

/** @type {() => Row[]} */
function presentTopics() {
  const leaving = [...kept].filter(([key, row]) => row.topic && !rows.has(key));
  return [...rows, ...leaving].filter(([key]) => !hidden.has(key)).map(([, row]) => row);
}

/** @type {() => WindowRow[]} */
function presentWindows() {
  if (!placed.some(({agent}) => kept.has(agent.key))) placed = [...windows.values()];
  return placed.filter(({agent}) => !hidden.has(agent.key));
}

/**
 * Cards are in the order of their names, so that an update moves nothing.
 * @type {(shown: Row[]) => void}
 */
function layOutGroups(shown) {
  /** @type {Map<string, HTMLElement[]>} */
  const cards = new Map();
  for (const {topic: {group}, card} of shown.sort((a, b) => byText(a.topic.topic, b.topic.topic))) {
    const id = JSON.stringify(group);
    if (!groups.has(id)) {
      const section = stamp("group");
      write($("bdi", section), group.title);
      write($(".kind", section), group.kind);
      $("h2", section).title = group.path ?? "";
      groups.set(id, {group, section});
    }
    if (!cards.has(id)) cards.set(id, []);
    cards.get(id)?.push(card);
  }
  for (const [id, {section}] of groups) {
    const own = cards.get(id) ?? [];
    arrange($("ul", section), own);
    // A group stays wide once it is, or clearing its ninth card would move all the others.
    if (own.length > 8) section.classList.add("wide");
    if (own.length === 0 && !settling) groups.delete(id);
  }
  const inOrder = [...groups.values()].sort(({group: a}, {group: b}) => a.rank - b.rank || byText(a.title, b.title));
  arrange($("#groups"), inOrder.map(({section}) => section));
}

/**
 * Windows that wait come first, then errors with the newest first, and then the windows that have finished or been seen.
 * @type {(shown: Row[], agents: WindowRow[]) => HTMLElement[]}
 */
function urgentCards(shown, agents) {
  const errors = shown.filter(row => row.urgent).sort((a, b) => Date.parse(b.topic.since) - Date.parse(a.topic.since));
  /** @type {(canWait: boolean) => HTMLElement[]} */
  const windowsThat = canWait =>
    agents.filter(({agent}) => (agent.reason === "finished" || Boolean(agent.seen)) === canWait).map(({card}) => card);
  return [...windowsThat(false), ...errors.flatMap(row => row.urgent ?? []), ...windowsThat(true)];
}

export function layOut() {
  const words = $("#filter").value.toLowerCase().split(/\s+/).filter(Boolean), hadFocus = document.activeElement;
  const namesBefore = names(), focusedCard = hadFocus?.closest(".card");
  /** @type {(...texts: (string | undefined)[]) => boolean} */
  const matches = (...texts) => words.every((/** @type {string} */ word) => texts.some(text => text?.toLowerCase().includes(word)));
  const topics = presentTopics(), agents = presentWindows();
  const shown = topics.filter(({topic, card}) =>
    matches(topic.topic, topic.text ?? topic.value, card.dataset.level, topic.group.title, topic.channel));
  layOutGroups(shown);
  const urgent = urgentCards(shown, agents.filter(({agent}) =>
    matches(agent.name, agent.title, agent.reason, agent.words, agent.folder, "waiting")));
  arrange($("#needs ul"), urgent);
  write($("#needs .count"), String(urgent.length));

  const count = agents.length + topics.filter(row => row.urgent).length;
  if (count !== state.needing) write($("#announcer"), count === 1 ? "1 thing needs you" : `${count} things need you`);
  state.needing = count;
  if (!settling || urgent.length > 0) $("#needs").hidden = urgent.length === 0;
  $("#calm").hidden = count > 0 || topics.length === 0 || state.isUnsure || !$("#needs").hidden;
  $("#empty").hidden = topics.length > 0 || state.isRevoked || groups.size > 0;
  write($("#no-match"), topics.length > 0 && shown.length + urgent.length === 0 ? "Nothing matches the filter." : "");
  if (focusedCard && !hadFocus?.isConnected) fallback = neighbour(namesBefore, focusedCard);
  if (hadFocus && hadFocus !== document.activeElement) (hadFocus.isConnected ? hadFocus : fallback).focus({preventScroll: true});
  if (document.activeElement === fallback && rows.has(awaited)) backTo(awaited);
}

/**
 * Puts the focus on a topic's card or, while that is gone, next to where it was.
 * @type {(key: string) => void}
 */
export function backTo(key) {
  const card = rows.get(key)?.card;
  if (!fallback.isConnected) fallback = $("main");
  awaited = card?.isConnected ? "" : key;
  (card?.isConnected ? $(".name", card) : fallback).focus({preventScroll: true});
}

function keepSections() {
  const sections = [$("main"), $("#needs")];
  for (const section of sections) section.style.minHeight = `${section.offsetHeight}px`;
  clearTimeout(settling);
  settling = setTimeout(() => {
    settling = 0;
    for (const section of sections) section.style.minHeight = "";
    layOut();
  }, 2500);
}

/**
 * Takes a card off the page a moment after a press, however long the server takes. request is given that
 * moment, and says whether it succeeded and which button should get the focus. After a failure the card comes back.
 * @type {(key: string, event: MouseEvent, request: (gone: Promise<void>) => Promise<{isDone: boolean, button?: HTMLElement}>) => Promise<void>}
 */
export async function remove(key, event, request) {
  const row = rows.get(key) ?? windows.get(key), pressed = /** @type {Element} */ (event.target);
  if (!row || kept.has(key)) return;
  kept.set(key, row);
  keepSections();
  const cards = cardsOf(row);
  let hadFocus = false;
  const {isDone, button} = await request(hold(cards, event).then(() => {
    hadFocus = document.activeElement === pressed;
    for (const card of cards) card.classList.remove("leaving");
    kept.delete(key);
    hidden.add(key);
    layOut();
  }));
  if (hadFocus && document.activeElement === fallback) button?.focus({preventScroll: true});
  // The news that it has gone arrives within a second. If the card is still known then, it has been published again.
  setTimeout(() => {
    hidden.delete(key);
    layOut();
  }, isDone && (rows.has(key) || windows.has(key)) ? 1000 : 0);
}
