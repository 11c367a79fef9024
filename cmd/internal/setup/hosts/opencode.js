// Written by `topicline install`, and removed by `topicline uninstall`.
// It passes opencode's events on to `topicline hook`, which tells the other windows when this one needs a person.
import {spawn} from "node:child_process";

const [program, ...args] = ["topicline", "hook"];

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Topicline = async ({directory}) => {
  /** @type {Set<string>} */
  const subagents = new Set();
  let said = "", isWorking = false, isRefused = false, sent = Promise.resolve();

  /** @type {(name: string, fields?: object) => void} */
  const tell = (name, fields) => {
    // Each waits for the one before, so that they arrive in order. opencode waits for none.
    sent = sent.then(() => new Promise(done => {
      const child = spawn(program, args, {stdio: ["pipe", "ignore", "ignore"], windowsHide: true});
      child.on("error", done).on("close", done);
      child.stdin.on("error", () => {}).end(JSON.stringify({hook_event_name: name, cwd: directory, ...fields}));
    })).catch(() => {});
  };
  /** @type {(name: string, text: string) => void} */
  const endTurn = (name, text) => {
    if (isWorking) tell(name, {last_assistant_message: text});
    isWorking = false;
  };

  tell("SessionStart");
  return {
    "chat.message": async ({sessionID}) => {
      if (subagents.has(sessionID)) return;
      [said, isWorking, isRefused] = ["", true, false];
      tell("UserPromptSubmit");
    },
    "experimental.text.complete": async ({sessionID}, {text}) => {
      if (!subagents.has(sessionID)) [said, isRefused] = [text, false];
    },
    event: async ({event: {type, properties}}) => {
      if (type === "session.created" && properties.info.parentID) {
        subagents.add(properties.info.id);
      } else if (/^(permission|question)\.asked$/.test(type)) {
        tell("PermissionRequest");
      } else if (/^(permission|question)\.(replied|rejected)$/.test(type)) {
        tell("PostToolUse");
        isRefused = properties.reply === "reject" || type === "question.rejected";
      } else if (type === "session.error" && !subagents.has(properties.sessionID)) {
        const {name, data} = properties.error ?? {};
        endTurn(name === "MessageAbortedError" ? "Interrupt" : "StopFailure", data?.message ?? name);
      } else if (type === "session.idle" && !subagents.has(properties.sessionID)) {
        // A turn that ends on a refusal has been ended by the person, who needs no telling.
        endTurn(isRefused ? "Interrupt" : "Stop", said);
      }
    },
  };
};
