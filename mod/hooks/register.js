// The mod asks `topicline mod` once a second, and draws what that answers.
import {drawLine, drawPane} from "./draw.js";

/**
 * @typedef {import("claude-code").EngineInterface} Engine
 * @typedef {{is_status_line: boolean, lines: Record<number, {rows: import("./draw.js").Span[][]}>,
 *   pane: import("./draw.js").Pane}} Answer
 */

const paneId = "topicline";
const advice = "topicline-mod cannot run topicline. Install its programs (0.3 or later), and run `topicline install` in a terminal.";

/** @type {Answer | undefined} */
let answer;
/** The keys of the toasts in the last answer. It is unset before the first, whose toasts are no news. @type {Set<string> | undefined} */
let toasted;
/** The width of each surface that has asked for the line. @type {Map<string, number>} */
const widths = new Map();
let trouble = "", hasComplained = false, isAsking = false;

/** @type {($: Engine) => Promise<string>} */
async function hostJSON($) {
  const {context, rateLimits, cost} = await $.session.usage();
  return JSON.stringify({
    session_id: await $.session.id(),
    workspace: {project_dir: await $.session.root(), current_dir: await $.session.cwd()},
    model: {display_name: await $.session.model()},
    context_window: {used_percentage: context.percent, context_window_size: context.window, current_usage: context.tokens},
    rate_limits: Object.fromEntries(rateLimits.map(limit => [limit.kind, {used_percentage: limit.percentUsed, resets_at: limit.resetsAt}])),
    cost: {total_cost_usd: cost?.usd},
  });
}

/** @type {($: Engine, args: string[]) => Promise<Answer>} */
async function ask($, args) {
  const settings = /** @type {{statusLine?: {command?: string}}} */ (await $.settings.read());
  const command = settings.statusLine?.command ?? "";
  // A desktop app may lack our programs on its PATH, but the status line's command has their folder.
  const [, quoted, bare] = /^(?:& )?(?:'([^']*\/)|([^'"$~\s]*\/))topicline(?:-statusline)?(?:\.exe)?(?:['\s]|$)/.exec(command) ?? [];
  const argv = [`${quoted ?? bare ?? ""}topicline`, "mod", `--status-line=${command}`, ...args];
  const {exitCode, stdout, stderr} = await $.process.run(argv, {stdin: await hostJSON($), timeoutMs: 10_000});
  if (exitCode !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** @type {($: Engine, ...args: string[]) => Promise<void>} */
async function refresh($, ...args) {
  const before = JSON.stringify([answer, trouble]);
  try {
    if ((await $.ui.panes()).some(pane => pane.id === paneId)) args.push("--topics");
    answer = await ask($, [...args, ...[...new Set(widths.values())].map(width => `--width=${width}`)]);
    for (const {key, title, text} of answer.pane.toasts) if (toasted?.has(key) === false) $.ui.toast(`${title}: ${text}`);
    [toasted, trouble] = [new Set(answer.pane.toasts.map(toast => toast.key)), ""];
  } catch (error) {
    // An old line would look current, so it goes.
    [answer, trouble] = [undefined, `${advice} (${String(error).replace(/\p{Cc}+/gu, " ").slice(0, 200).trim()})`];
    if (!hasComplained) $.ui.toast(trouble, {timeoutMs: 20_000});
    hasComplained = true;
  }
  if (before !== JSON.stringify([answer, trouble])) $.ui.invalidate("ui.render");
}

/** @type {import("claude-code").Register} */
export const register = on => {
  on("session.start", async ($, e, next) => {
    await $.command.register({name: "topics", description: "Show who needs you, and every topic", immediate: true});
    $.clock.every(1000, async () => {
      if (isAsking) return;
      isAsking = true;
      await refresh($);
      isAsking = false;
    });
    return next(e);
  });

  on("command.run", {command: "topics"}, async $ => {
    await $.ui.open({id: paneId, title: "topicline", focus: true, closeOnEscape: true});
    await refresh($, "--topics");
    return {};
  });

  on("ui.render", {component: "AbovePrompt"}, async ($, e, next) => {
    const beneath = await next(e);
    if (e.surface === "terminal" && answer?.is_status_line) {
      widths.delete(e.surface);
      return beneath;
    }
    widths.set(e.surface, e.props.bodyColumns);
    const rows = answer?.lines[e.props.bodyColumns]?.rows, elements = $.ui.resolve(e);
    return rows?.length ? elements.Box({flexDirection: "column", children: [beneath, drawLine(elements, rows)]}) : beneath;
  });

  on("ui.render", {component: "Pane", requestId: paneId}, ($, e) => {
    const elements = $.ui.resolve(e);
    return answer ? drawPane(elements, answer.pane, flag => refresh($, flag)) : elements.Text({children: trouble || "Reading…"});
  });
};
