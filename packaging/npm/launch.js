#!/usr/bin/env node
// Runs the Go program that has this file's name, from the package for this platform. Only a person's commands come
// through here: `topicline install` gives the hosts the programs themselves.
"use strict";
const {spawn} = require("node:child_process");
const path = require("node:path");

const name = path.basename(__filename, ".js");
const platformPackage = `topicline-${process.platform}-${process.arch}`;

/** @type {(message: string) => never} */
function fail(message) {
  console.error(`topicline: ${message}`);
  process.exit(1);
}

/** @returns {string} */
function findProgram() {
  try {
    const folder = path.dirname(require.resolve(`${platformPackage}/package.json`));
    return path.join(folder, "bin", process.platform === "win32" ? `${name}.exe` : name);
  } catch {
    return fail(`the package ${platformPackage} is missing; install topicline again with its optional dependencies, ` +
      "or build it from its source if there is no such package");
  }
}

const child = spawn(findProgram(), process.argv.slice(2), {stdio: "inherit"});
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  // On Windows the console tells the program itself, and kill would end it at once.
  process.on(signal, () => process.platform === "win32" || child.kill(signal));
}
child.on("error", error => fail(error.message));
child.on("exit", (status, signal) => {
  process.exitCode = status ?? 1;
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
});
