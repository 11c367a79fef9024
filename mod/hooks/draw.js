// This file turns topicline's answers into elements. Their texts are only ever the children of Text.

/**
 * @typedef {{text: string, fg?: string, bg?: string, bold?: boolean, dim?: boolean, italic?: boolean, underline?: boolean,
 *   url?: string}} Span
 * @typedef {{key: string, title: string, text: string, level: string, is_window?: boolean, is_seen?: boolean}} Entry
 * @typedef {{agents: Entry[], topics: Entry[] | null, toasts: Entry[]}} Pane
 * @typedef {Pick<import("claude-code").Elements["vscode"], "Box" | "Text" | "Link" | "Button">} Elements
 * @typedef {import("claude-code").RenderElement} Element
 */

/** @type {(name: string | undefined) => string | undefined} */
const color = name => name?.replace(/^bright-(.*)/, "$1Bright");

/** @type {Record<string, string>} */
const levelColors = {ok: "green", warn: "yellow", error: "red"};

/** @type {(elements: Elements, rows: Span[][]) => Element} */
export function drawLine({Box, Text, Link}, rows) {
  /** @type {(span: Span) => Element} */
  const drawSpan = ({text, fg, bg, bold, dim, italic, underline, url}) => Text({
    color: color(fg), backgroundColor: color(bg), bold, dimColor: dim, italic, underline,
    children: url?.startsWith("https:") ? Link({href: url, label: text}) : text,
  });
  return Box({flexDirection: "column", children: rows.map(row => Text({mono: true, wrap: "truncate-end", children: row.map(drawSpan)}))});
}

/** @type {(elements: Elements, pane: Pane, press: (flag: string) => Promise<void>) => Element} */
export function drawPane({Box, Text, Button}, {agents, topics}, press) {
  /** @type {(entry: Entry, ...buttons: Element[]) => Element} */
  const drawEntry = ({title, text, level, is_seen: dimColor}, ...buttons) => Box({flexDirection: "column", children: [
    Box({gap: 1, children: [
      Text({bold: !dimColor, dimColor, color: levelColors[level], children: title}), Text({dimColor: true, children: level}), ...buttons,
    ]}),
    Box({paddingLeft: 2, children: Text({wrap: "wrap", dimColor, children: text})}),
  ]});
  /** @type {(title: string, entries: Element[], none: string) => Element} */
  const drawSection = (title, entries, none) => Box({flexDirection: "column", children: [
    Text({underline: true, children: title}), ...entries.length > 0 ? entries : [Text({dimColor: true, children: none})],
  ]});
  /** @type {(topic: Entry) => Element} */
  const drawTopic = topic => drawEntry(topic, Button({key: topic.key, label: "Clear", onPress: () => press(`--clear=${topic.key}`)}));
  /** @type {(entry: Entry) => Element} */
  const drawWindow = entry => entry.is_window
    ? drawEntry(entry, Button({key: entry.key, label: "Dismiss", onPress: () => press(`--dismiss=${entry.key}`)}))
    : drawEntry(entry);
  return Box({flexDirection: "column", gap: 1, children: [
    drawSection("Needs you", agents.map(drawWindow), "No other window needs you."),
    drawSection("Topics", topics?.map(drawTopic) ?? [], topics ? "There are no topics." : "Reading…"),
  ]});
}
