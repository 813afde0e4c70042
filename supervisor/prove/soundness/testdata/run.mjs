// Reads pairs as lines of JSON, runs both versions of each, and answers with a line for each pair.
import { readFileSync, writeSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import vm from "node:vm";
import { World } from "./world.mjs";

const ts = createRequire(path.resolve("../../../testdata/tools") + "/")("typescript");
const INPUTS = 10;

function compile(pair, text) {
  if (pair.file === "a.js" || pair.file === "a.cjs") return text;
  const compilerOptions = { ...pair.options, target: "es2022", module: "esnext", jsx: "react", experimentalDecorators: true, strict: true };
  const { outputText, diagnostics } = ts.transpileModule(text, { fileName: pair.file, compilerOptions, reportDiagnostics: true });
  if (diagnostics.length > 0) throw new SyntaxError("does not compile");
  return outputText;
}

function dependency(world, name, changed) {
  if (name === "path" || name === "node:path") return { sep: "/" };
  if (name === "./dep.js") {
    let live = 0;
    return { live, emit: world.opaque("emit"), bump: () => changed("live", ++live) };
  }
  if (!["./quiet.js", "./loud.js", "./louder.js", "test", "node:test"].includes(name)) throw new Error("no such module");
  if (name.startsWith("./loud")) world.log("load", name);
  return { one: name + 1, two: name + 2, default: name, Box: class Box {} };
}

const NAMES = ["sep", "live", "emit", "bump", "one", "two", "default", "Box"];

// parse throws if the text is malformed, and returns a function that loads it.
function parse(pair, text, world) {
  if (pair.file === "a.cjs") {
    const body = vm.compileFunction(text, ["module", "exports", "require"]);
    const module = { exports: {} }, loaded = {};
    return async () => {
      body.call(module.exports, module, module.exports, (name) => (loaded[name] ??= dependency(world, name)));
      return module.exports;
    };
  }
  const main = new vm.SourceTextModule(compile(pair, text));
  const modules = { "./a.js": main };
  const create = (name) => {
    if (name === "./cycle.js") return new vm.SourceTextModule('import * as a from "./a.js"; import { emit } from "./dep.js"; emit(a.early());');
    return new vm.SyntheticModule(NAMES, function () {
      const set = (key, value) => this.setExport(key, value);
      for (const [key, value] of Object.entries(dependency(world, name, set))) set(key, value);
    });
  };
  return async () => {
    await main.link((name) => (modules[name] ??= create(name)));
    await main.evaluate();
    return main.namespace;
  };
}

async function trace(pair, text) {
  const world = new World(pair.seed, pair.file === "a.ts", pair.watchful);
  let load, exports;
  try {
    load = parse(pair, text, world);
  } catch {
    return null;
  }
  try {
    exports = await load();
  } catch (error) {
    world.log("loading throws", error);
    return world.end();
  }
  world.log("exports", { ...exports });
  for (let input = 0; input < INPUTS; input++) {
    for (const name of Object.keys(exports).sort()) {
      if (typeof exports[name] !== "function") continue;
      await world.exercise(name, exports[name], name === "main" ? pair.parameters ?? [] : ["a"], input);
    }
    if (!exports.main) world.log("exports", { ...exports });
  }
  return world.end();
}

async function compare(pair) {
  const before = await trace(pair, pair.before);
  if (before === null) return { malformed: true };
  const after = (await trace(pair, pair.after)) ?? ["a syntax error"];
  for (let i = 0; i < Math.max(before.length, after.length); i++) {
    if (before[i] === after[i]) continue;
    const call = before.slice(0, i).findLast((line) => line.startsWith("call "));
    return { difference: `${call ?? "on loading"}\nbefore: ${before[i] ?? "nothing"}\nafter:  ${after[i] ?? "nothing"}` };
  }
  return {};
}

process.on("unhandledRejection", () => {});
for (const line of readFileSync(0, "utf8").split("\n")) {
  if (line) writeSync(1, JSON.stringify(await compare(JSON.parse(line))) + "\n");
}
