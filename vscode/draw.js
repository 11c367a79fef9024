// This file draws what `topicline editor` has worded, so that none of it can act as markup.
"use strict";
const vscode = require("vscode");

/**
 * @typedef {{key: string, title: string, text: string, is_window?: boolean}} Entry
 * @typedef {{line: string, level: string, windows: Entry[], topics: Entry[]}} View
 * @typedef {vscode.QuickPickItem & {window?: string}} Row
 */

/** A label would draw `$(name)` as an icon. @type {(text: string) => string} */
const withoutIcons = text => text.replaceAll("$(", "$\u200b(");

/** A message would draw `[text](address)` as a link, which may run a command. @type {(text: string) => string} */
const withoutLinks = text => text.replaceAll("](", "]\u200b(");

/** @type {Record<string, string | undefined>} */
const backgrounds = {warn: "statusBarItem.warningBackground", error: "statusBarItem.errorBackground"};

/** @type {(item: vscode.StatusBarItem, view: Pick<View, "line" | "level">) => void} */
function drawLine(item, view) {
  const background = backgrounds[view.level];
  item.text = withoutIcons(view.line);
  item.backgroundColor = background ? new vscode.ThemeColor(background) : undefined;
  if (view.line) item.show();
  else item.hide();
}

/** @type {(view: View) => Row[]} */
function rows(view) {
  /** @type {(entry: Entry) => Row} */
  const row = entry => ({
    label: withoutIcons(entry.title),
    detail: withoutIcons(entry.text),
    window: entry.is_window ? entry.key : undefined,
  });
  const kind = vscode.QuickPickItemKind.Separator;
  return [{label: "Windows", kind}, ...view.windows.map(row), {label: "Topics", kind}, ...view.topics.map(row)];
}

module.exports = {drawLine, rows, withoutLinks};
