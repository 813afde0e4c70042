// Answers each request on stdin with the tree's errors. The first holds the plan.
"use strict";
const { createRequire } = require("node:module");
const path = require("node:path");
const readline = require("node:readline");

/**
 * @typedef {{config: string, version: string, pnp?: string}} Project
 * @typedef {{built: string, source: string, config: string}} Output
 * @typedef {{root: string, top: string, projects: Project[], outputs?: Output[], modules: Record<string, string>}} Plan
 * @typedef {{plan?: Plan, only?: string[], justRead?: boolean, asRead?: boolean}} Request server.go explains it
 * @typedef {{file: string, line: number, column: number, rule: string, message: string}} Problem
 * @typedef {import("./disk.cjs").View} View
 * @typedef {{checkJs?: boolean, skipLibCheck?: boolean}} Options
 * @typedef {{problems: Problem[], files: string[], options: Options, partial?: boolean}} Result `files` are those that it asked about
 * @typedef {{earlier?: View, only?: Set<string>, inOrder?: boolean}} Wish `inOrder` has the files before those of `only` checked too
 * @typedef {(view: View, wish: Wish) => Result} Check If it leaves out files that `only` lacks, the result is `partial`
 */

/** @param {Plan} plan */
function serve(plan) {
  /** @param {string} name @returns {unknown} */
  const load = (name) => {
    if (!(name in plan.modules)) return require(name);
    const module = { exports: {} };
    new Function("module", "require", plan.modules[name])(module, load);
    return module.exports;
  };
  const { Disk } = /** @type {typeof import("./disk.cjs")} */ (load("./disk.cjs"));
  const { Checker } = /** @type {typeof import("./checker.cjs")} */ (load("./checker.cjs"));
  const { classic } = /** @type {typeof import("./classic.cjs")} */ (load("./classic.cjs"));
  const { native } = /** @type {typeof import("./native.cjs")} */ (load("./native.cjs"));
  const disk = new Disk(plan.root, plan.top, plan.outputs ?? []);

  /** @param {Project} project @returns {Promise<Check>} */
  async function open({ config, pnp }) {
    if (pnp && !process.versions.pnp) require(pnp).setup();
    let requireThere = createRequire(config);
    try {
      requireThere.resolve("typescript");
    } catch {
      // Yarn lets a workspace load only what it declares, and many leave the compiler to the root.
      if (pnp) requireThere = createRequire(pnp);
    }
    const ts = requireThere("typescript");
    return ts.createProgram ? classic(ts, config) : native(requireThere, config);
  }

  const checkers = plan.projects.map((project) => new Checker(project, plan.root, disk, open));

  return async (/** @type {Request} */ { only: files, justRead, asRead }) => {
    if (!asRead) disk.refresh();
    const only = files && new Set(files.map((file) => path.join(plan.root, file)));
    const readers = [...(only ?? [])].map((file) => checkers.filter((checker) => checker.hasRead(file)));
    const due = files && readers.every((some) => some.length > 0) ? new Set(readers.flat()) : checkers;
    /** @type {Record<string, string | undefined>} */
    const texts = {};
    const errors = [];
    const checked = [];
    for (const checker of due) {
      const outcome = await (justRead ? checker.read() : asRead ? checker.asRead(only) : checker.asItIs(only)).catch((cause) => {
        const { version, config } = checker.project;
        throw new Error(`TypeScript ${version} failed on ${path.relative(plan.root, config)}: ${cause instanceof Error ? cause.message : cause}`);
      });
      checked.push(outcome.checked);
      for (const problem of outcome.problems.filter(({ file }) => !only || only.has(file))) {
        const file = path.relative(plan.root, problem.file);
        errors.push({ ...problem, file, severity: "error" });
        if (asRead) texts[file] = outcome.view.readFile(problem.file);
      }
    }
    return { errors, texts, checked: checked.flat() };
  };
}

async function main() {
  let answer;
  for await (const line of readline.createInterface({ input: process.stdin })) {
    /** @type {Request} */
    const request = JSON.parse(line);
    if (request.plan) answer = serve(request.plan);
    console.log(`\0lintburn-answer ${JSON.stringify(await answer?.(request).catch((error) => ({ failure: error.message })))}`);
  }
}

main();
