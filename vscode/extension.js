// The extension keeps `topicline editor` running, tells it of the terminal tabs, and draws what it answers.
"use strict";
const {spawn} = require("node:child_process");
const {homedir} = require("node:os");
const {createInterface} = require("node:readline");
const vscode = require("vscode");
const {drawLine, rows, withoutLinks} = require("./draw.js");
const tabs = require("./tabs.js");

/**
 * @typedef {import("./draw.js").View} View
 * @typedef {{view?: View, show?: number, message?: string}} Answer
 * @typedef {{state?: import("./tabs.js").State, jump?: string}} Question
 */

const advice = "Install its programs, or name topicline in the setting topicline.path.";
/** A program that has ended is started again after this many milliseconds. */
const restartAfter = 2000;

/** @type {import("node:child_process").ChildProcessWithoutNullStreams | undefined} */
let program;
/** It is unset until the running program has answered. @type {View | undefined} */
let view;
/** @type {vscode.StatusBarItem} */
let item;
/** @type {NodeJS.Timeout | undefined} */
let restart;
let hasComplained = false;

/** @type {(question: Question) => void} */
function send(question) {
  program?.stdin.write(JSON.stringify(question) + "\n");
}

const sendState = () => send({state: tabs.state()});

/** @type {(answer: Answer) => void} */
function receive(answer) {
  if (answer.view) drawLine(item, view = answer.view);
  if (answer.show) void tabs.show(answer.show).finally(sendState);
  if (answer.message) void vscode.window.showInformationMessage(withoutLinks(answer.message));
}

function stop() {
  clearTimeout(restart);
  program?.stdin.end();
  program = undefined;
  view = undefined;
}

function start() {
  stop();
  const path = vscode.workspace.getConfiguration("topicline").get("path", "").replace(/^~(?=[/\\])/, homedir) || "topicline";
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  // The working folder is not the project's, because Windows would look for the program there first.
  const child = spawn(path, ["editor", ...folder ? ["--project", folder] : []], {cwd: homedir(), windowsHide: true});
  program = child;
  let failure = "";
  child.on("error", error => failure = error.message);
  child.stderr.on("data", data => failure = String(data).slice(0, 300));
  child.stdin.on("error", () => {}); // The event "close" follows.
  child.on("close", () => program === child && ended(failure));
  createInterface({input: child.stdout}).on("line", line => program === child && receive(JSON.parse(line)));
  sendState();
}

/** One that has never answered is tried again only at a click, or when the setting changes. @type {(failure: string) => void} */
function ended(failure) {
  const hasAnswered = view !== undefined;
  stop();
  drawLine(item, {line: "⚠ topicline", level: ""});
  if (hasAnswered) {
    restart = setTimeout(start, restartAfter);
  } else if (!hasComplained) {
    hasComplained = true;
    void vscode.window.showWarningMessage(withoutLinks(`The extension cannot run topicline (${failure.trim()}). ${advice}`));
  }
}

/** @type {() => Promise<void>} */
async function list() {
  if (!view) {
    hasComplained = false;
    start();
    return;
  }
  const chosen = await vscode.window.showQuickPick(rows(view), {placeHolder: "Choose a window to go there", matchOnDetail: true});
  if (chosen?.window) send({jump: chosen.window});
}

/** @type {(context: vscode.ExtensionContext) => void} */
function activate(context) {
  item = vscode.window.createStatusBarItem("line", vscode.StatusBarAlignment.Left);
  item.name = "topicline";
  item.command = "topicline.list";
  context.subscriptions.push(
    item,
    {dispose: stop},
    ...tabs.follow(sendState),
    vscode.commands.registerCommand("topicline.list", list),
    vscode.workspace.onDidChangeConfiguration(event => event.affectsConfiguration("topicline") && start()),
    vscode.workspace.onDidChangeWorkspaceFolders(start),
  );
  start();
}

module.exports = {activate};
