// Loaded before `oxlint --lintburn-serve` and `oxfmt --lintburn-serve`. Each is a native addon to which a
// short script hands the command line. This turns that one call into a call for each request.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const readline = require("node:readline");
const { isMainThread } = require("node:worker_threads");

/**
 * @typedef {{dir: string, args: string[]}} Request
 * @typedef {boolean | [mode: string, exitCode: number]} Ending Oxlint's, which is true for success, or Oxfmt's
 * @typedef {(args: string[], ...callbacks: Function[]) => Promise<Ending>} Main
 */

const FLAG = "--lintburn-serve";
const STDERR = path.join(__dirname, "stderr");

// An addon calls JavaScript for plugins and for other languages, and that remembers the run. These do not.
const REPEATABLE = /^(?:loadJsConfig|initExternalServices|(?:create|destroy)Workspace)/;

/** @param {Main} main @param {Function[]} callbacks @returns {Promise<never>} */
async function serve(main, callbacks) {
  let spent = false;
  const watched = callbacks.map((callback) => REPEATABLE.test(callback.name) ? callback : (/** @type {unknown[]} */ ...args) => {
    spent = true;
    return callback(...args);
  });
  // The script has made stdin block, which process.stdin cannot bear.
  for await (const line of readline.createInterface({ input: fs.createReadStream("", { fd: 0 }) })) {
    /** @type {Request} */
    const { dir, args } = JSON.parse(line);
    process.chdir(dir);
    const ending = await main(args, ...watched);
    const code = typeof ending === "boolean" ? Number(!ending) : ending[1];
    const stderr = fs.readFileSync(STDERR, "utf8");
    fs.truncateSync(STDERR);
    await new Promise((done) => process.stdout.write(`\0lintburn-answer ${JSON.stringify({ code, stderr, spent })}\n`, done));
  }
  process.exit(0);
}

// Yarn, and whatever the tool starts, load this script too.
if (isMainThread && process.argv.includes(FLAG) && /^ox/.test(path.basename(process.argv[1] ?? ""))) {
  // The addon writes to the descriptor itself. A file that is opened gets the lowest one that is free.
  fs.closeSync(2);
  if (fs.openSync(STDERR, "a") !== 2) process.exit(2);

  const { dlopen } = process;
  process.dlopen = (/** @type {{exports: Record<string, Main>}} */ addon, ...rest) => {
    dlopen(addon, ...rest);
    for (const name of ["lint", "runCli"]) {
      const main = addon.exports[name];
      if (main) addon.exports[name] = (_, ...callbacks) => serve(main, callbacks);
    }
  };
}
