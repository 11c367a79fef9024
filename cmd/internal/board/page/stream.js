// @ts-check
// This file gets the server's events. A browser gives one site only six connections, so
// one tab holds the stream and passes it on to the others. The tab that asked for it last is that one.

/** @typedef {{kind: "hello" | "event" | "lost" | "revoked", data?: any}} News */

const silence = 5000;
const tabs = new BroadcastChannel("topicline");
/** @type {EventSource | undefined} */
let source;
/** @type {(news: News) => void} */
let listener = () => {};
let latestClaim = 0, lastHeard = 0, isRevoked = false;

/** @type {(news: News) => void} */
function hear(news) {
  if (news.kind === "event") lastHeard = Date.now();
  isRevoked = news.kind === "revoked";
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
    tell({kind: "lost"});
    // An EventSource does not say why it failed.
    if (await fetch("icon.svg").then(response => response.status === 401, () => false)) tell({kind: "revoked"});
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
    if (isRevoked) return;
    if (isSilent) hear({kind: "lost"});
    if (isSilent || source?.readyState === EventSource.CLOSED) claim();
  }, 1000);
  claim();
}
