// @ts-check
// This file gets the server's events. A browser gives one site only six connections, so
// one tab holds the stream and passes it on to the others. The tab that asked for it last is that one.

/** @typedef {{kind: "hello" | "event" | "lost" | "revoked", data?: any}} News For "lost", data is the board's own reason, if it gave one. */

const silence = 5000;
const tabs = new BroadcastChannel("topicline");
/** @type {EventSource | undefined} */
let source;
/** @type {(news: News) => void} */
let listener = () => {};
let greetings = 0, latestClaim = 0, lastHeard = 0;
/** While the board turns this page away, it is asked again only after each silence. */
let isRefused = false;

/** @type {(news: News) => void} */
function hear(news) {
  if (news.kind === "hello") greetings++;
  if (news.kind === "event") lastHeard = Date.now();
  isRefused = news.kind === "revoked" || Boolean(news.kind === "lost" && news.data);
  listener(news);
}

/** @type {(news: News) => void} */
function tell(news) {
  tabs.postMessage(news);
  hear(news);
}

function letGo() {
  source?.close();
  source = undefined;
}

/**
 * An EventSource does not say why it failed, so another request has to.
 * @type {() => Promise<News>}
 */
async function askWhy() {
  try {
    const response = await fetch("icon.svg", {signal: AbortSignal.timeout(silence)});
    const {error} = await response.json();
    return response.status === 401 ? {kind: "revoked"} : {kind: "lost", data: error && `The board says: ${error}.`};
  } catch {
    return {kind: "lost"};
  }
}

function claim() {
  letGo();
  latestClaim = Math.max(Date.now(), Math.ceil(latestClaim)) + Math.random();
  lastHeard = Date.now();
  tabs.postMessage({kind: "claim", data: latestClaim});
  const own = source = new EventSource("events");
  own.addEventListener("hello", message => tell({kind: "hello", data: JSON.parse(message.data)}));
  own.onmessage = message => tell({kind: "event", data: JSON.parse(message.data)});
  own.onerror = async () => {
    own.close();
    if (!isRefused) tell({kind: "lost"});
    const before = greetings, news = await askWhy();
    if (greetings === before) tell(news);
  };
}

/** @type {(onNews: (news: News) => void) => void} */
export function follow(onNews) {
  listener = onNews;
  tabs.onmessage = ({data: message}) => {
    if (message.kind === "left") {
      claim();
    } else if (message.kind !== "claim") {
      hear(message);
    } else if (message.data > latestClaim) {
      [latestClaim, lastHeard] = [message.data, Date.now()];
      letGo();
    }
  };
  addEventListener("pagehide", () => {
    if (source) tabs.postMessage({kind: "left"});
    letGo();
  });
  addEventListener("pageshow", event => event.persisted && claim());
  setInterval(() => {
    const isSilent = Date.now() - lastHeard > silence;
    const hasFailed = source?.readyState === EventSource.CLOSED && !isRefused;
    if (isSilent && !isRefused) hear({kind: "lost"});
    if (isSilent || hasFailed) claim();
  }, 1000);
  claim();
}
