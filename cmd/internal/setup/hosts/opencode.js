// Written by `topicline install`, and removed by `topicline uninstall`.
// It passes opencode's events on to `topicline hook`, which tells the other windows when this one needs a person.
// One window can run several sessions at once. It is at work until all of them have ended their turns.
import {spawn} from "node:child_process";

const [program, ...args] = ["topicline", "hook"];

/**
 * @typedef {object} Turn
 * @property {string} said The last text of the answer.
 * @property {string} [overflow] An error from which opencode recovers, if it can compact the conversation.
 * @property {boolean} [isRefused] The person has said no, and the agent has said nothing since.
 */

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Topicline = async ({directory}) => {
  /** @type {Map<string, Turn>} The sessions that are in a turn, without subagents. */
  const turns = new Map();
  /** @type {Set<string>} */
  const subagents = new Set();
  /** @type {Map<string, string>} The session of each tool call that has not ended. */
  const calls = new Map();
  /** @type {Map<string, string>} The tool call of each open dialog. */
  const dialogs = new Map();
  /** @type {Set<string>} */
  const runningSubagents = new Set();
  /** The error that has ended a turn since the person's last prompt. */
  let failure = "";
  let sent = Promise.resolve();

  /** @type {(name: string, fields?: object) => void} */
  const tell = (name, fields) => {
    const input = JSON.stringify({hook_event_name: name, cwd: directory, ...fields});
    // Each waits for the one before, so that they arrive in order. opencode waits for none.
    sent = sent.then(() => new Promise(done => {
      const child = spawn(program, args, {stdio: ["pipe", "ignore", "ignore"], windowsHide: true});
      child.on("error", done).on("close", done);
      child.stdin.on("error", () => {}).end(input);
    })).catch(() => {});
  };

  /** @type {(name: string, session: string, call: string, fields?: object) => void} */
  const tellOfCall = (name, session, call, fields) => {
    if (name === "PostToolUse") calls.delete(call);
    else calls.set(call, session);
    // Each session counts as an agent of its own, so that the end of one turn closes no dialog of another.
    tell(name, {agent_id: session, tool_use_id: call, ...fields});
  };

  /** @type {(session: string) => void} */
  const endCalls = session => {
    for (const [call, owner] of calls) {
      if (owner === session) tellOfCall("PostToolUse", session, call);
    }
  };

  /** @type {(session: string, how: {error?: string, isStopped?: boolean}) => void} */
  const endTurn = (session, {error, isStopped}) => {
    const turn = turns.get(session);
    if (!turn) return;
    turns.delete(session);
    endCalls(session);
    failure = error || failure;
    if (isStopped) {
      tell("Interrupt");
    } else if (!error) {
      const tasks = [...runningSubagents].map(id => ({id}));
      tell("Stop", {last_assistant_message: turn.said, background_tasks: tasks});
    }
    if (turns.size > 0) tell("UserPromptSubmit", {automatic: true});
    else if (failure) tell("StopFailure", {error: failure});
  };

  /** @type {(session: string) => void} */
  const becomeIdle = session => {
    if (runningSubagents.delete(session)) tell("SubagentStop", {agent_id: session});
    const turn = turns.get(session);
    // A turn that ends on a refusal has been ended by the person, who needs no telling.
    endTurn(session, {error: turn?.overflow, isStopped: turn?.isRefused});
    endCalls(session);
  };

  /** @type {(session: string, error?: {name?: string, data?: {message?: string}}) => void} */
  const fail = (session, {name = "An error has ended the turn.", data} = {}) => {
    const turn = turns.get(session);
    if (name === "MessageAbortedError") endTurn(session, {isStopped: true});
    else if (name !== "ContextOverflowError") endTurn(session, {error: data?.message || name});
    else if (turn) turn.overflow = data?.message || name;
  };

  /** @type {(tool: string, input?: Record<string, unknown>) => object} */
  const describe = (tool, {command, workdir, filePath, url, pattern, description} = {}) =>
    ({tool_name: tool, tool_input: {command, workdir, file_path: filePath, url, pattern, description}});

  tell("SessionStart");
  return {
    "chat.message": async ({sessionID}, {parts}) => {
      if (subagents.has(sessionID)) {
        runningSubagents.add(sessionID);
        tell("SubagentStart", {agent_id: sessionID});
        return;
      }
      const automatic = parts.every(part => part.synthetic);
      if (!automatic) failure = "";
      turns.set(sessionID, {said: ""});
      tell("UserPromptSubmit", {automatic});
    },
    "experimental.text.complete": async ({sessionID}, {text}) => {
      if (turns.has(sessionID)) turns.set(sessionID, {said: text});
    },
    "tool.execute.before": async ({tool, sessionID, callID}, {args: input}) => {
      tellOfCall("PreToolUse", sessionID, callID, describe(tool, input));
    },
    "tool.execute.after": async ({tool, sessionID, callID, args: input}, result) => {
      const response = tool === "bash" ? {output: result?.output, exit: result?.metadata?.exit} : {};
      tellOfCall("PostToolUse", sessionID, callID, {...describe(tool, input), tool_response: response});
    },
    event: async ({event: {type, properties}}) => {
      const {sessionID, part} = properties ?? {};
      if (type === "session.created" && properties.info.parentID) {
        subagents.add(properties.info.id);
      } else if (type === "permission.asked" || type === "question.asked") {
        const call = properties.tool?.callID ?? properties.id;
        dialogs.set(properties.id, call);
        const subject = calls.has(call) ? {} : {tool_name: properties.permission};
        tellOfCall("PermissionRequest", sessionID, call, {...subject, question: properties.questions?.[0]?.question});
      } else if (/^(permission|question)\.(replied|rejected)$/.test(type) && dialogs.has(properties.requestID)) {
        tellOfCall("PermissionReply", sessionID, dialogs.get(properties.requestID));
        dialogs.delete(properties.requestID);
        const turn = turns.get(sessionID);
        if (turn) turn.isRefused = properties.reply === "reject" || type === "question.rejected";
      } else if (type === "message.part.updated" && part.state?.status === "error" && calls.has(part.callID)) {
        tellOfCall("PostToolUse", part.sessionID, part.callID);
      } else if (type === "session.error") {
        fail(sessionID, properties.error);
      } else if (type === "session.idle") {
        becomeIdle(sessionID);
      }
    },
  };
};
