// This file tells of the editor's terminal tabs, and shows the one that it is asked for.
"use strict";
const vscode = require("vscode");

/** @typedef {{terminals: number[], active?: number, focused: boolean, edited_at?: Date}} State */

/** While the person types in a file, that is told once in this many milliseconds. */
const editsEvery = 2000;

/** The process of each terminal that has one. @type {WeakMap<vscode.Terminal, number>} */
const processes = new WeakMap();
/** @type {Date | undefined} */
let editedAt;

/** @type {() => State} */
function state() {
  const {terminals, activeTerminal, state: {focused}} = vscode.window;
  return {
    terminals: terminals.flatMap(terminal => processes.get(terminal) ?? []),
    active: activeTerminal && processes.get(activeTerminal),
    focused,
    edited_at: editedAt,
  };
}

/** Calls changed whenever the state may have. @type {(changed: () => void) => vscode.Disposable[]} */
function follow(changed) {
  /** @type {(terminal: vscode.Terminal) => Promise<void>} */
  const learn = async terminal => {
    const pid = await terminal.processId;
    if (pid) processes.set(terminal, pid);
    changed();
  };
  const edited = () => {
    if (editedAt && Date.now() - editedAt.getTime() < editsEvery) return;
    editedAt = new Date();
    changed();
  };
  // The terminals of a window that has just been restored may all be hidden.
  editedAt = new Date();
  vscode.window.terminals.forEach(terminal => void learn(terminal));
  return [
    vscode.window.onDidOpenTerminal(learn),
    vscode.window.onDidCloseTerminal(changed),
    vscode.window.onDidChangeWindowState(changed),
    vscode.window.onDidChangeActiveTerminal(terminal => {
      editedAt = undefined;
      // A terminal that has been started again has another process.
      if (terminal) void learn(terminal);
      else changed();
    }),
    vscode.window.onDidChangeActiveTextEditor(editor => editor && edited()),
    // An agent that changes an open file also moves its cursor, but then there is no kind.
    vscode.window.onDidChangeTextEditorSelection(event => event.kind && edited()),
  ];
}

/** @type {(pid: number) => Promise<void>} */
async function show(pid) {
  vscode.window.terminals.find(terminal => processes.get(terminal) === pid)?.show();
  editedAt = undefined;
  if (!vscode.window.state.focused && vscode.env.uiKind === vscode.UIKind.Desktop) await raise();
}

/** @type {() => Promise<void>} */
async function raise() {
  const focusWindow = "workbench.action.focusWindow";
  const opened = vscode.workspace.workspaceFile ?? vscode.workspace.workspaceFolders?.[0]?.uri;
  if ((await vscode.commands.getCommands()).includes(focusWindow)) {
    await vscode.commands.executeCommand(focusWindow);
  } else if (opened) {
    // Before that command came in 1.128, the way was to open what is open already, as `code FOLDER` does.
    await vscode.commands.executeCommand("vscode.openFolder", opened, {forceNewWindow: true, noRecentEntry: true});
  }
}

module.exports = {state, follow, show};
