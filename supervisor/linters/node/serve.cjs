// Loaded before `eslint --lintburn-serve`. It turns the one run of ESLint's command line into a run
// for each request, so flags, suppressions and reports are ESLint's own.
"use strict";

const fs = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const readline = require("node:readline");
const { isMainThread } = require("node:worker_threads");

/**
 * @typedef {{dir: string, env?: Record<string, string>, args?: string[], question?: import("./questions.cjs").Question}} Request
 * @typedef {(argv: string[], ...rest: unknown[]) => Promise<number>} Execute
 */

const FLAG = "--lintburn-serve";
const STDERR_LIMIT = 4000; // characters, from the end

/**
 * @param {(argv: string[]) => Promise<number>} execute
 * @param {NodeJS.Require} requireThere
 * @param {InstanceType<typeof import("./fresh.cjs").Fresh>} fresh
 * @returns {Promise<never>}
 */
async function serve(execute, requireThere, fresh) {
  const program = process.argv.filter((word) => word !== FLAG);
  const print = process.stdout.write.bind(process.stdout);
  let stderr = "";
  /** @param {unknown} text @param {unknown[]} rest */
  process.stderr.write = (text, ...rest) => {
    stderr = (stderr + text).slice(-STDERR_LIMIT);
    for (const done of rest) if (typeof done === "function") process.nextTick(done);
    return true;
  };
  // ESLint's own handlers only set the exit code, and go on.
  for (const event of ["uncaughtException", "unhandledRejection"]) {
    process.on(event, (error) => {
      fs.writeSync(2, String(error?.stack ?? error));
      process.exit(2);
    });
  }

  /** @param {Request} request */
  async function run({ dir, env, args = [], question }) {
    process.chdir(dir);
    Object.assign(process.env, env, { PWD: dir });
    process.argv = [...program, ...args];
    if (!question) return { code: await execute(process.argv) };
    return { code: 0, names: await require("./questions.cjs").answer(question, requireThere) };
  }

  for await (const line of readline.createInterface({ input: process.stdin })) {
    process.stdin.unref(); // A promise that never settles ends the process, as it ends the command line.
    stderr = "";
    await fresh.begin();
    const answer = await run(JSON.parse(line)).catch((error) => {
      stderr = String(error?.stack ?? error);
      return { code: 2 };
    });
    await new Promise(setImmediate); // for a rejection that nothing handles
    // After a crash, the modules that stay may have been left halfway through something.
    const spent = !(await fresh.end()) || (answer.code > 1 && !stderr.includes("suppressions left"));
    await new Promise((done) => print(`\0lintburn-answer ${JSON.stringify({ ...answer, stderr, spent })}\n`, done));
    process.stdin.ref();
  }
  process.exit(0);
}

// Yarn, and whatever a plugin starts, load this script too.
if (isMainThread && process.argv.includes(FLAG) && /^eslint(\.js)?$/.test(path.basename(process.argv[1] ?? ""))) {
  const { Fresh } = require("./fresh.cjs");
  const fresh = new Fresh((module) => {
    if (!/\/eslint\/lib\/cli\.js$/.test(module.filename)) return;
    /** @type {{execute: Execute}} */
    const cli = module.exports;
    const { execute } = cli;
    cli.execute = (_, ...rest) => serve((argv) => execute.call(cli, argv, ...rest), createRequire(module.filename), fresh);
  });
}
