// The test appends this to the plugin, in which it takes the place of spawn. It plays the events on stdin, and prints the hooks' input.
import {readFileSync} from "node:fs";

let ms = 0;

export function spawn() {
  const child = {
    on: (name, done) => (name === "close" && done(), child),
    stdin: {
      on: () => child.stdin,
      end: text => {
        const input = JSON.parse(text);
        console.log(JSON.stringify({ms, event: input.hook_event_name, input}));
      },
    },
  };
  return child;
}

let plugin;
for (const line of readFileSync(0, "utf8").trim().split("\n")) {
  const entry = JSON.parse(line);
  ms = entry.ms;
  if (entry.step) console.log(line);
  else if (entry.event === "load") plugin = await Topicline(entry.input);
  else if (entry.event === "event") await plugin.event({event: entry.input});
  else await plugin[entry.event]?.(...entry.input);
  await new Promise(setImmediate);
}
