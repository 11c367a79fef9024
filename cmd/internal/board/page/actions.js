// @ts-check
// This file asks the server for what a person wants, and says truthfully how that went.
import {$, drawTimeline, hold} from "./topics.js";
import {toast} from "./toasts.js";

/** @typedef {import("./topics.js").Topic} Topic */

/** The board itself has answered, so it is known that the request failed. After any other error, it may have been carried out. */
class Refusal extends Error {
  status = 0;
}

/** @type {(path: string, init?: RequestInit) => Promise<any>} */
async function ask(path, init) {
  const response = await fetch(path, {...init, signal: AbortSignal.timeout(20_000)}).catch(() => {
    throw new Error("The board did not answer");
  });
  const answer = await response.json().catch(() => undefined);
  if (response.ok && answer) return {...answer, isQueued: response.status === 202};
  if (typeof answer?.error === "string") throw Object.assign(new Refusal(answer.error), {status: response.status});
  throw new Error(`A proxy answered ${response.status} in place of the board`);
}

/** @type {(error: any, ifRefused: string, ifUnknown: string) => string} */
const explain = (error, ifRefused, ifUnknown) =>
  error instanceof Refusal ? `${ifRefused}: ${error.message}.` : `${error.message}, so ${ifUnknown}`;

/** @type {(change: {isQueued: boolean}) => string} */
const whenSent = change => change.isQueued ? " The team will see that once the hub can be reached." : "";

/**
 * Returns what asks the server to take a change back, if it has offered that. byHand says what to do if it no longer can.
 * @type {(change: {topic: string, undo?: string}, done: string, byHand: string) => (() => Promise<string>) | undefined}
 */
function undoOf({topic, undo}, done, byHand) {
  if (!undo) return undefined;
  return () => ask(`undo/${undo}`, {method: "POST"}).then(
    answer => answer.overtaken ? `${topic} has a newer value, which stays.` : done,
    error => {
      if (error.status === 404) return `This can no longer be undone, as after a restart of the board. ${byHand}`;
      throw new Error(explain(error, "Not undone", `the change to ${topic} may not be undone. Try again once the page is live.`));
    });
}

/**
 * Clears a topic. Its message waits until the card has gone.
 * @type {(topic: Topic, gone: Promise<void>, leave: () => void) => Promise<{isDone: boolean, button?: HTMLElement}>}
 */
export async function clear(topic, gone, leave) {
  const name = topic.topic, value = topic.text ?? topic.value, detail = `${topic.group.title} · ${value}`;
  const [outcome] = await Promise.allSettled([ask(`clear/${topic.key}`, {method: "POST"}), gone]);
  if (outcome.status === "rejected") {
    toast(explain(outcome.reason, `${name} was not cleared`, `${name} may not be cleared. Look again once the page is live.`), {detail});
    return {isDone: false};
  }
  const undo = undoOf(outcome.value, `Put ${name} back.`, `If ${name} is gone, publish it again. Its value was: ${value}`);
  return {isDone: true, button: toast(`Cleared ${name}.${whenSent(outcome.value)}`, {detail, undo, leave})};
}

/** @type {(agent: import("./topics.js").AgentWindow, gone: Promise<void>) => Promise<{isDone: boolean}>} */
export async function dismiss({key, name}, gone) {
  const [outcome] = await Promise.allSettled([ask(`dismiss/${key}`, {method: "POST"}), gone]);
  if (outcome.status === "rejected") {
    toast(explain(outcome.reason, `${name} was not dismissed`, `${name} may not be dismissed. Look again once the page is live.`));
  }
  return {isDone: outcome.status === "fulfilled"};
}

/** The note that was last sent and not confirmed. The server takes each id once, so sending it again is safe. */
let draft = {text: "", id: ""};

/** @type {(event: SubmitEvent) => Promise<void>} */
export async function addNote(event) {
  event.preventDefault();
  const input = $("#note-text"), button = $("#note button"), text = input.value;
  if (!text.trim() || button.ariaDisabled) return;
  if (draft.text !== text) draft = {text, id: crypto.getRandomValues(new Uint32Array(2)).join("-")};
  button.ariaDisabled = "true";
  try {
    const change = await ask(`notes?id=${draft.id}`, {method: "POST", body: text});
    draft = {text: "", id: ""};
    if (input.value === text) input.value = "";
    const undo = undoOf(change, `Removed ${change.topic}.`, `If ${change.topic} is still there, press its ×.`);
    toast(`Added ${change.topic}.${whenSent(change)}`, {detail: text, undo, leave: () => input.focus()});
  } catch (error) {
    toast(explain(error, "Not added", "the note may or may not be added. Press Add again: it will not be added twice."), {detail: text});
  }
  button.ariaDisabled = null;
}

/** @type {(card: HTMLElement, topic: Topic) => Promise<void>} */
export async function loadTimeline(card, topic) {
  const timeline = $(".timeline", card);
  timeline.ariaLabel = `History of ${topic.topic}`;
  await ask(`history?${new URLSearchParams({topic: topic.topic, key: topic.key, pages: timeline.dataset.pages ?? "1"})}`).then(
    history => drawTimeline(timeline, history),
    error => toast(explain(error, "No history", "there is no history to show. Try again once the page is live.")));
}

/**
 * Adds a page to a timeline, and brings its first row into view.
 * @type {(card: HTMLElement, topic: Topic, event: MouseEvent) => Promise<void>}
 */
export async function showOlder(card, topic, event) {
  const timeline = $(".timeline", card), button = $(".older", timeline), known = timeline.children.length - 1;
  if (button.ariaDisabled) return;
  button.ariaDisabled = "true";
  timeline.dataset.pages = Number(timeline.dataset.pages ?? 1) + 1;
  await Promise.all([loadTimeline(card, topic), hold([], event)]);
  button.ariaDisabled = null;
  const first = timeline.children[known];
  if (!first) return;
  timeline.scrollTop = first.offsetTop;
  timeline.focus({preventScroll: true});
}
