// @ts-check
// This file draws the cards. Outside text reaches the page only through textContent and attributes.

/**
 * @typedef {{rank: number, title: string, kind: string, path?: string}} Group
 * @typedef {{key: string, topic: string, value: string, text?: string, level: string, overdue?: boolean, size: number,
 *   last_updated: string, last_seen?: string, since: string, ttl?: string, expect?: string, until?: string, url?: string, link?: string,
 *   project?: string, repo?: string, channel?: string, group: Group, done?: number, out_of_date?: boolean}} Topic
 * @typedef {{key: string, name: string, title?: string, reason: string, sign: string, words: string, folder: string,
 *   since: string, seen?: boolean, topics?: string[]}} AgentWindow
 * @typedef {{time: string, value: string, level: string, publisher: string, overdue?: boolean, restored?: boolean, repeated?: boolean}} Moment
 */

/** @type {(selector: string, within?: ParentNode) => any} */
export const $ = (selector, within = document) => within.querySelector(selector);

/** @type {(id: string) => HTMLElement} */
export const stamp = id => $(`template#${id}`).content.firstElementChild.cloneNode(true);

/**
 * Leaves text that is already right alone, which keeps a selection and spares a screen reader.
 * @type {(element: Element, text: string) => void}
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Gives a parent these children in this order, and moves no more than it must. The one with the focus never moves.
 * @type {(parent: Element, children: Element[]) => void}
 */
export function arrange(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next || child.contains(document.activeElement)) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * Keeps elements in their places, and deaf, for as long as the second half of a double press may come.
 * That of a click or a tap would otherwise hit whatever slides under it, and that of a key whatever gets the focus.
 * @type {(elements: Element[], press: MouseEvent) => Promise<void>}
 */
export function hold(elements, press) {
  for (const element of elements) element.classList.add("leaving");
  const isKey = press.detail === 0;
  return new Promise(resolve => setTimeout(resolve, isKey ? 700 : 330));
}

/** @type {(milliseconds: number) => string} */
function span(milliseconds) {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m`;
  if (seconds < 86400) return `${Math.floor(seconds / 3600)}h ${Math.floor(seconds / 60) % 60}m`;
  return `${Math.floor(seconds / 86400)}d`;
}

/** @type {(topic: Topic) => string} */
const levelOf = topic => topic.overdue ? "overdue" : topic.level;

/** @type {(card: HTMLElement, agent: AgentWindow, topics: Topic[], now: number) => void} */
export function drawWindow(card, agent, topics, now) {
  card.dataset.key = agent.key;
  card.dataset.level = {error: "error", finished: "ok", question: "question"}[agent.reason] ?? "waiting";
  card.classList.toggle("seen", Boolean(agent.seen));
  $(".level", card).dataset.sign = agent.sign;
  write($(".level", card), agent.reason);
  write($(".name", card), agent.name);
  write($(".value", card), agent.words);
  write($(".place", card), agent.folder);
  write($(".title", card), agent.title ?? "");
  write($(".was-seen", card), agent.seen ? "seen" : "");
  write($(".age", card), `for ${span(now - Date.parse(agent.since))}`);
  $(".dismiss", card).ariaLabel = $(".dismiss", card).title = `Dismiss ${agent.name} until something new happens there`;
  const list = $(".more", card), items = topics.map((_, i) => list.children[i] ?? stamp("brief"));
  for (const [i, topic] of topics.entries()) {
    items[i].dataset.level = levelOf(topic);
    write($(".level", items[i]), levelOf(topic));
    write($("bdi", items[i]), topic.topic);
    write($("p", items[i]), topic.text ?? topic.value);
  }
  arrange(list, items);
}

/** @type {(card: HTMLElement, topic: Topic) => void} */
export function drawTopic(card, topic) {
  card.dataset.key = topic.key;
  card.dataset.level = levelOf(topic);
  write($(".level", card), card.dataset.level);
  write($(".name", card), topic.topic);
  write($(".value", card), topic.text ?? topic.value);
  write($(".place", card), topic.group.title);
  write($(".stale", card), topic.out_of_date ? "out of date" : "");
  $(".name", card).title = "Show its history";
  $(".clear", card).ariaLabel = $(".clear", card).title = `Clear ${topic.topic}`;
  Object.assign($("progress", card), {hidden: topic.done === undefined, value: topic.done ?? 0, ariaLabel: `Progress of ${topic.topic}`});
  const link = $("a", card), url = topic.link && URL.canParse(topic.link) ? new URL(topic.link) : null;
  link.hidden = !url;
  if (url) link.href = url.href;
  write(link, url ? `${url.host} ↗` : "");
}

/** @type {(card: HTMLElement, topic: Topic, now: number) => void} */
export function drawTimes(card, topic, now) {
  const age = now - Date.parse(topic.last_seen ?? topic.last_updated), left = Date.parse(topic.until ?? "") - now;
  const lastReport = age < 60_000 ? "just now" : `${span(age)} ago`;
  // Trouble is as old as its first report, however often it has been repeated since.
  const isTrouble = topic.overdue || topic.level === "error" || topic.level === "warn";
  const hasOwnAge = isTrouble && Math.abs(now - Date.parse(topic.since) - age) >= 1000;
  $(".age", card).dateTime = hasOwnAge ? topic.since : topic.last_seen ?? topic.last_updated;
  write($(".age", card), hasOwnAge ? `for ${span(now - Date.parse(topic.since))}` : lastReport);
  write($(".reported", card), hasOwnAge ? `last reported ${lastReport}` : "");
  write($(".until", card), Number.isNaN(left) ? "" : left > 0 ? `in ${span(left)}` : `ended ${span(-left)} ago`);
}

/** @type {(timeline: HTMLElement, history: {moments: Moment[], older: number}) => void} */
export function drawTimeline(timeline, {moments, older}) {
  const more = $("li:has(.older)", timeline) ?? stamp("older");
  write($(".older", more), `Show older changes (${older})`);
  const items = moments.map(moment => {
    const item = stamp("moment"), time = new Date(moment.time);
    const isToday = time.toDateString() === new Date().toDateString();
    item.dataset.level = moment.overdue ? "overdue" : moment.value ? moment.level : "cleared";
    write($(".level", item), item.dataset.level);
    write($(".who", item), (moment.restored ? "put back by " : moment.repeated ? "last repeated by " : "") + moment.publisher);
    write($("time", item), time.toLocaleString([], {timeStyle: "medium", dateStyle: isToday ? undefined : "medium"}));
    write($("p", item), moment.value);
    return item;
  });
  const scrolled = timeline.scrollTop;
  arrange(timeline, older > 0 ? [...items, more] : items);
  timeline.scrollTop = scrolled;
  if (moments.length === 0) timeline.append(Object.assign(document.createElement("li"), {textContent: "No changes are recorded."}));
}
