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
 * @typedef {(view: View, earlier?: View, only?: Set<string>) => Result} Check If it leaves out the files that `only` lacks, the result is `partial`
 */

// A bisection comes back to the same few states of the tree.
const REMEMBERED = 4;

const OPENING_COMMENTS = /^(?:#!.*)?(?:\s|\/\/.*|\/\*[^]*?\*\/)*/;

/** Whether the compiler looks at the types of a file that it reads. @param {string} file @param {string} text @param {Options} options */
function isChecked(file, text, options) {
  const pragma = [...(OPENING_COMMENTS.exec(text)?.[0] ?? "").matchAll(/\/\/\/?\s*@ts-(no)?check\b/g)].pop();
  if (pragma?.[1] || file.endsWith(".json")) return false;
  if (/\.d\.[cm]?ts$/.test(file)) return !options.skipLibCheck;
  return /\.[cm]?tsx?$/.test(file) || Boolean(pragma ?? options.checkJs);
}

/** @param {Plan} plan */
function serve(plan) {
  /** @param {string} name */
  const load = (name) => {
    const module = { exports: {} };
    new Function("module", "require", plan.modules[name])(module, require);
    return /** @type {unknown} */ (module.exports);
  };
  const { Disk } = /** @type {typeof import("./disk.cjs")} */ (load("./disk.cjs"));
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

  const checkers = plan.projects.map((project) => {
    /** @type {Check | undefined} */
    let check;
    /** @type {{view: View, problems: Problem[], checked: string[]}[]} */
    let results = [];
    /** @param {string} file */
    const hasRead = (file) => results.some(({ view }) => view.hasRead(file));
    /** @param {Set<string>} [only] */
    const run = async (only) => {
      try {
        const distances = results.map(({ view }) => view.outdated().length);
        const nearest = Math.min(...distances);
        let result = results[distances.indexOf(nearest)];
        if (nearest > 0) {
          check ??= await open(project);
          const view = disk.view(project.config);
          const { problems, files, options, partial } = check(view, result?.view, only);
          if (partial) return { problems, checked: [] };
          const checked = files.filter((file) => isChecked(file, view.readFile(file) ?? "", options));
          result = { view, problems, checked: checked.map((file) => path.relative(plan.root, file)) };
        }
        results = [result, ...results.filter((other) => other !== result)].slice(0, REMEMBERED);
        return result;
      } catch (cause) {
        const reason = cause instanceof Error ? cause.message : cause;
        throw new Error(`TypeScript ${project.version} failed on ${path.relative(plan.root, project.config)}: ${reason}`);
      }
    };
    return { hasRead, run };
  });

  return async (/** @type {Request} */ { only: files, justRead, asRead }) => {
    if (!asRead) disk.refresh();
    const only = files || justRead ? new Set(files?.map((file) => path.join(plan.root, file))) : undefined;
    const readers = [...(only ?? [])].map((file) => checkers.filter(({ hasRead }) => hasRead(file)));
    const due = files && readers.every((some) => some.length > 0) ? new Set(readers.flat()) : checkers;
    /** @type {Record<string, string | undefined>} */
    const texts = {};
    const errors = [];
    const checked = [];
    for (const checker of due) {
      const result = await checker.run(only);
      checked.push(result.checked);
      for (const problem of result.problems.filter(({ file }) => !only || only.has(file))) {
        const file = path.relative(plan.root, problem.file);
        errors.push({ ...problem, file, severity: "error" });
        if (asRead) texts[file] = disk.view(problem.file).readFile(problem.file);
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
