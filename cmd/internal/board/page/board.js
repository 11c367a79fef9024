// @ts-check
// This file keeps the page in step with the server, and carries out what a person asks for.
import {$, arrange, drawAgent, drawTimeline, drawTimes, drawTopic, stamp, write} from "./topics.js";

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
/** @type {EventSource | undefined} */
let source;
let lastHeard = Date.now(), lastTry = 0, isLost = false, isRevoked = false;

const silence = 5000;
const byText = new Intl.Collator(undefined, {numeric: true}).compare;
/** @type {(row: Row) => HTMLElement[]} */
const cardsOf = row => row.urgent ? [row.card, row.urgent] : [row.card];

function connect() {
  source?.close();
  lastTry = Date.now();
  source = new EventSource("events");
  source.addEventListener("hello", message => {
    const hello = JSON.parse(message.data);
    write($("#title"), title = hello.title);
    write($("#empty-channel"), hello.hub ? " --channel team" : "");
    document.body.classList.toggle("read-only", $("#note").hidden = hello.read_only);
  });
  source.onmessage = message => receive(JSON.parse(message.data));
  source.onerror = async () => {
    source?.close();
    isLost = true;
    showConnection();
    // An EventSource does not say why it failed.
    isRevoked = await fetch("icon.svg").then(response => response.status === 401, () => false);
    if (isRevoked) receive({whole: true});
  };
}

/** @param {{now?: string, whole?: boolean, set?: Topic[], gone?: string[], agents?: typeof agents, troubles?: string[]}} event */
function receive(event) {
  if (event.now) [skew, lastHeard, isLost, isRevoked] = [Date.parse(event.now) - Date.now(), Date.now(), false, false];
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
  const agentsChanged = JSON.stringify(agents) !== JSON.stringify(agents = event.agents ?? []);
  write($("#troubles"), event.troubles?.join("\n") ?? "");
  if (event.whole || event.set || event.gone || agentsChanged) layOut();
  showConnection();
}

// Cards are in the order of their names, so that an update moves nothing.
function layOut() {
  const words = $("#filter").value.toLowerCase().split(/\s+/).filter(Boolean), hadFocus = document.activeElement;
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
  const waiting = agents.filter(agent => matches(agent.name, agent.why, agent.folder, "waiting")).map(agent => {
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
  $("#calm").hidden = count > 0 || rows.size === 0;
  $("#empty").hidden = rows.size > 0 || isRevoked;
  write($("#no-match"), rows.size > 0 && shown.length + urgent.length === 0 ? "Nothing matches the filter." : "");
  if (hadFocus && hadFocus !== document.activeElement) (hadFocus.isConnected ? hadFocus : $("main")).focus({preventScroll: true});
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
  const isSilent = Date.now() - lastHeard > silence;
  if (isSilent) {
    isLost = true;
    showConnection();
  }
  const isClosed = source?.readyState === EventSource.CLOSED && !isRevoked;
  if (isClosed || isSilent && Date.now() - lastTry > 2 * silence) connect();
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
  await ask(`history?${new URLSearchParams({topic: topic.topic, key: topic.key})}`)
    .then(moments => drawTimeline(timeline, moments), error => toast(`No history: ${error.message}`));
}

/**
 * Publishes to a topic where it lives. With no value, that clears it.
 * @type {(topic: Partial<Topic>, fields?: object) => Promise<any>}
 */
function publish({topic, project, repo, channel}, fields) {
  const scope = !project ? "global" : repo && fields ? "repo" : "project";
  return ask(`topics/?${new URLSearchParams(project ? {project} : {})}`, {
    method: "PUT", headers: {"Content-Type": "application/json"}, body: JSON.stringify({topic, scope, channel, ...fields}),
  });
}

let toastTimer = 0;

/** @type {(text: string, undo?: () => Promise<string>) => void} */
function toast(text, undo) {
  const button = $("#toast button");
  if (!undo && document.activeElement === button) $("main").focus({preventScroll: true});
  write($("#toast span"), text);
  button.hidden = !undo;
  button.onclick = () => undo?.().then(toast, error => toast(`Not undone: ${error.message}`, undo));
  clearTimeout(toastTimer);
  if (text) toastTimer = setTimeout(() => toast(""), undo ? 60_000 : 8000);
}

/** @type {(topic: Topic) => Promise<void>} */
async function clear(topic) {
  const {value, level, size, ttl, expect, until, link: url} = topic;
  await publish(topic);
  toast(`Cleared ${topic.topic}.`, async () => {
    const now = rows.get(topic.key)?.topic;
    if (now && now.last_updated !== topic.last_updated) return `${topic.topic} has a newer value, which stays.`;
    await publish(topic, {value, level, size, ttl, expect, until, url});
    return `Put ${topic.topic} back.`;
  });
  $("#toast button").focus({preventScroll: true});
}

$("main").addEventListener("click", (/** @type {MouseEvent} */ event) => {
  const target = /** @type {HTMLElement} */ (event.target), card = /** @type {HTMLElement | null} */ (target.closest(".card"));
  const topic = rows.get(card?.dataset.key ?? "")?.topic;
  if (!card || !topic || target.closest("a, .timeline")) return;
  if (target.closest(".clear")) {
    clear(topic).catch(error => toast(`Not cleared: ${error.message}`));
  } else if (target.closest("button") || getSelection()?.isCollapsed) {
    const opens = $(".timeline", card).hidden;
    $(".timeline", card).hidden = !opens;
    $(".name", card).ariaExpanded = String(opens);
    if (opens) loadTimeline(card, topic);
  }
});

// A note gets a name of its own, so that it replaces nobody's.
$("#note").addEventListener("submit", async (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  const input = $("#note-text"), value = input.value, taken = new Set([...rows.values()].map(row => row.topic.topic));
  if (!value.trim()) return;
  let topic = "note";
  for (let n = 2; taken.has(topic); n++) topic = `note-${n}`;
  try {
    await publish({topic}, {value, size: Math.min(60, Math.max(16, value.length))});
    if (input.value === value) input.value = "";
    toast(`Added ${topic}.`, () => publish({topic}).then(() => `Removed ${topic}.`));
  } catch (error) {
    toast(`Not added: ${/** @type {Error} */ (error).message}`);
  }
});

$("#filter").addEventListener("input", layOut);
document.addEventListener("keydown", event => {
  if (event.key === "/" && !(event.target instanceof HTMLInputElement)) {
    event.preventDefault();
    $("#filter").focus();
  } else if (event.key === "Escape") {
    toast("");
  }
});

// The cookie has the token now, and a wall screen should not show it.
history.replaceState(null, "", location.pathname);
connect();
setInterval(tick, 1000);
