import type {CommandRunInput, On, RenderPropsOf} from "claude-code";
import {expect, mock, test, type Engine} from "claude-code/testing";

const surfaces = ["terminal", "desktop", "vscode", "mobile"] as const;
const markup = "<b>**ci**</b> [x](y)";
const entry = (key: string, text: string) => ({key, title: key, text, level: "error"});

/** Starts the mod in a host whose `topicline` answers from the state that is returned. */
async function start($: Engine, on: On, command = "") {
  const clock = mock.clock(on);
  const state = {clock, runs: [] as string[][], toasts: [] as string[], isBroken: false, topics: [entry("ci", markup)], opened: false};
  on("session.start", (_, e) => ({cwd: e.cwd}));
  on("command.register", (_, e) => ({value: {command: e.name}}));
  on("settings.read", () => ({value: {statusLine: {command}}}));
  on("session.usage", () => ({value: {startedAt: 0, context: {window: 200_000, percent: 42}, rateLimits: []}}));
  on("session.id", () => ({value: "1"}));
  on("session.root", () => ({value: "/shop"}));
  on("session.cwd", () => ({value: "/shop"}));
  on("session.model", () => ({value: "Opus"}));
  on("ui.panes", () => ({value: []}));
  on("ui.open", () => ((state.opened = true), {value: {isPlaced: true}}));
  on("ui.toast", (_, e) => (state.toasts.push(e.text ?? ""), {value: undefined}));
  on("ui.render", {component: "AbovePrompt"}, (inner, e) => inner.ui.resolve(e).Box({}));
  on("process.run", (_, e) => {
    state.runs.push([...e.argv]);
    state.topics = state.topics.filter(topic => !e.argv.includes(`--clear=${topic.key}`));
    const agents = state.runs.flat().includes("--dismiss=api") ? [] : [{...entry("api", "Postgres or SQLite?"), is_window: true}];
    const stdout = JSON.stringify({
      is_status_line: command.includes("topicline"),
      lines: {80: {rows: [[{text: markup, fg: "bright-red", bg: "#2e3440"}, {text: "run", url: "https://example.com/1"}]]}},
      pane: {agents, topics: state.topics, toasts: state.topics},
    });
    return {value: {exitCode: state.isBroken ? 127 : 0, stdout, stderr: "not found", isStdoutTruncated: false, isStderrTruncated: false}};
  });
  await $.session.start({cwd: "/shop", surface: "terminal", isInteractive: true});
  return state;
}

const band = {hasSurvey: false, isCollapsed: false, isWorking: false, maxRows: 5, bodyColumns: 80} as RenderPropsOf["AbovePrompt"];
const pane = {title: "topicline", isFocused: true, bodyColumns: 80, placement: "inline"} as RenderPropsOf["Pane"];

for (const surface of surfaces) {
  for (const command of ["", "other-line", "'/my tools/topicline-statusline' --base x"]) {
    test(`the line shows once on ${surface}, beside the status line "${command}"`, async ($, on) => {
      const host = await start($, on, command), isOurs = command.includes("topicline");
      const ui = await $.ui.mount({plugin: "topicline-mod", surface, component: "AbovePrompt", props: band});
      await host.clock.advance(2000);
      expect((await ui.find({type: "Text", text: markup})) !== undefined).toBe(!isOurs || surface !== "terminal");
      expect(host.runs[0]?.[0]).toBe(isOurs ? "/my tools/topicline" : "topicline");
    });
  }

  test(`/topics lists who needs you, and its buttons clear and dismiss on ${surface}`, async ($, on) => {
    const host = await start($, on);
    await $.command.run({command: "topics"} as CommandRunInput);
    const ui = await $.ui.mount({plugin: "topicline-mod", surface, component: "Pane", requestId: "topicline", props: pane});
    expect(host.opened).toBe(true);
    expect(await ui.find({type: "Text", text: "Postgres or SQLite?"})).toBeDefined();
    expect(await ui.find({type: "Text", text: markup})).toBeDefined();
    await ui.press({key: "ci"});
    expect(await ui.find({type: "Text", text: "There are no topics."})).toBeDefined();
    await ui.press({key: "api"});
    expect(await ui.find({type: "Text", text: "No other window needs you."})).toBeDefined();
  });
}

test("only what is new raises a toast, and only one", async ($, on) => {
  const host = await start($, on);
  await host.clock.advance(2000);
  host.topics.push(entry("deploy", "failed"));
  await host.clock.advance(5000);
  expect(host.toasts).toEqual(["deploy: failed"]);
});

test("without the programs it says so once, and shows no old line", async ($, on) => {
  const host = await start($, on);
  const ui = await $.ui.mount({plugin: "topicline-mod", surface: "desktop", component: "AbovePrompt", props: band});
  await host.clock.advance(2000);
  host.isBroken = true;
  await host.clock.advance(5000);
  expect(host.toasts.length).toBe(1);
  expect(host.toasts[0]).toContain("topicline install");
  expect(await ui.find({type: "Text", text: markup})).toBeUndefined();
});
