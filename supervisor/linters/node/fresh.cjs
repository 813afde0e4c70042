// Makes each request see what a new process would. Any module may remember the folder, or a file that
// it has read, so every module is loaded again, but for a few large ones that are known to remember
// neither. Whatever has been patched into those is taken out.
"use strict";

const childProcess = require("node:child_process");
const fs = require("node:fs");
const Module = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { isModuleNamespaceObject } = require("node:util").types;
const v8 = require("node:v8");
const vm = require("node:vm");
const { Originals } = require("./originals.cjs");
const { Parsed } = require("./parsed.cjs");
const { renew } = require("./urls.cjs");

/** The files that stay loaded. typescript-eslint's programs live in its parser, which is not among them. */
const KEPT = new RegExp(
  String.raw`\.node$|/node_modules/(?:` +
    [
      "eslint|eslint-scope|eslint-visitor-keys|espree|esquery|acorn|ajv|typescript|ts-api-utils",
      "debug|ms|semver|minimatch|picomatch|fdir",
      "async-function|generator-function|async-generator-function", // ES modules that much else requires
      "@eslint/(?:eslintrc|config-array|config-helpers|object-schema|plugin-kit)",
      "@eslint-community/(?:eslint-utils|regexpp)|@humanfs/[^/]+|@humanwhocodes/[^/]+",
      "@typescript-eslint/(?:scope-manager|types|visitor-keys|utils|experimental-utils|type-utils)",
      "@typescript-eslint/eslint-plugin/dist/(?:rules|util)",
      "@typescript-eslint/typescript-estree/dist/(?:ts-estree|jsx)",
    ]
      .map((names) => `(?:${names})/(?!node_modules/)`)
      .join("|") +
    String.raw`|@typescript-eslint/typescript-estree/dist/(?:convert|node-utils|check-syntax-errors|check-modifiers)\.js$)`,
);

/** That parser stays as long as it has read no project: until then, its clearCaches() empties it. */
const PARSER = /\/node_modules\/@typescript-eslint\/(?:parser|typescript-estree|project-service|tsconfig-utils)\/dist\//;

/** typescript-eslint's presets are data that names the parser, so they stay as long as it does. */
const PRESETS = /\/node_modules\/(?:typescript-eslint\/dist\/|@typescript-eslint\/eslint-plugin\/dist\/(?:index\.js|raw-plugin\.js|configs\/))/;

/** Each request asks about every loaded file again. @param {RegExp} pattern */
function memoizedTest(pattern) {
  /** @type {Map<string, boolean>} */
  const answers = new Map();
  return (/** @type {string} */ file) => answers.get(file) ?? answers.set(file, pattern.test(file)).get(file);
}

const isKept = memoizedTest(KEPT);
const isParser = memoizedTest(PARSER);
const isPreset = memoizedTest(PRESETS);

/** An ES module that eslint-plugin-vue requires. Its rules look at layout alone, so only its presets need watching. */
const STYLISTIC = /\/node_modules\/@stylistic\/eslint-plugin\/dist\/index\.js$/;

/** Node cannot unload an ES module. A process that holds more than this between requests makes way for a new one. */
const HEAP_LIMIT = 512 << 20; // bytes

/** The parts of Node's loader that it does not declare. */
const loader = /** @type {typeof Module & Loader} */ (Module);
/**
 * @typedef {(specifier: string, context: import("node:module").ResolveHookContext) => import("node:module").ResolveFnOutput} Resolve
 * @typedef {object} Loader
 * @property {(hooks: {resolve(specifier: string, context: Parameters<Resolve>[1], next: Resolve): ReturnType<Resolve>}) => void} [registerHooks] from Node 22.15 on
 * @property {object} _extensions
 * @property {Record<string, string>} _pathCache
 * @property {(request: string, parent: NodeJS.Module | null, ...rest: unknown[]) => unknown} _load
 * @property {(request: string, parent: NodeJS.Module) => string} _resolveFilename
 * @property {{load(file: string): void, _compile(text: string, file: string, format?: string): unknown}} prototype
 */

class Fresh {
  originals = new Originals();
  parserOriginals = new Originals();
  parsed = new Parsed();
  /** The number of requests that have ended, which the thread of fresh.mjs reads. */
  generation = new Int32Array(new SharedArrayBuffer(4));
  watching = false;
  /** The modules whose code has started to run. @type {WeakSet<NodeJS.Module>} */
  begun = new WeakSet();
  register = Module.register;
  registerHooks = loader.registerHooks;
  /** False once something has happened that cannot be undone. */
  reusable = Boolean(this.register);
  /** @type {Set<import("node:worker_threads").Worker>} */
  workers = new Set();
  /** @type {Set<childProcess.ChildProcess>} */
  children = new Set();

  /** @param {(module: NodeJS.Module) => void} onLoad gets each module that stays, as soon as it is loaded */
  constructor(onLoad) {
    const fresh = this;
    const { load, _compile: compile } = loader.prototype;
    /** @this {NodeJS.Module} @param {string} file */
    loader.prototype.load = function (file) {
      fresh.begun.add(this);
      load.call(this, file);
      if (isKept(file)) {
        onLoad(this);
        fresh.parsed.adopt(this, (object) => fresh.originals.add(object));
        if (fresh.watching) fresh.originals.addExports(this.exports);
      } else if (isParser(file) && !isModuleNamespaceObject(this.exports)) {
        fresh.parserOriginals.addExports(this.exports);
      } else if (isPreset(file) && !isModuleNamespaceObject(this.exports)) {
        fresh.parserOriginals.addData(this.exports, fresh.originals);
      } else if (STYLISTIC.test(file)) {
        fresh.originals.addData((this.exports.default ?? this.exports).configs);
      } else if (isModuleNamespaceObject(this.exports)) {
        fresh.requiredForGood(file);
      }
    };
    /** @param {string} text @param {string} file @param {string} [format] */
    loader.prototype._compile = function (text, file, format) {
      if (format?.startsWith("module") && !isKept(file) && !STYLISTIC.test(file)) fresh.requiredForGood(file);
      return Reflect.apply(compile, this, arguments);
    };
  }

  /**
   * require() has one copy of an ES module for good. That does no harm for a helper such as
   * supports-color: installed, no plugin, and with no way to the disk or to another module.
   * @param {string} file
   */
  requiredForGood(file) {
    const [, installed] = /.*\/node_modules\/(.*)/.exec(file) ?? [];
    const reachesOut = /\bcwd\b|\bnode:(?:fs|module|path|child_process)\b|\b(?:from|import)\s*\(?\s*["'`](?!node:)/;
    if (!installed || installed.includes("eslint") || reachesOut.test(fs.readFileSync(file, "utf8"))) this.reusable = false;
  }

  async begin() {
    const ended = Atomics.load(this.generation, 0);
    if (ended === 0) {
      this.watch();
    } else if (ended === 1) {
      await this.renewURLs();
    }
    this.workers.clear();
    this.children.clear();
  }

  /** Hooks that need no thread of their own save a round trip for each import. */
  async renewURLs() {
    const shared = { kept: KEPT, generation: this.generation };
    if (this.registerHooks) {
      this.registerHooks({
        resolve: (specifier, context, next) =>
          [...context.conditions].includes("import") ? renew(next(specifier, context), shared) : next(specifier, context),
      });
      return;
    }
    this.register(pathToFileURL(path.join(__dirname, "fresh.mjs")), { data: shared });
    await new Promise(setImmediate); // Node announces the thread that runs it
  }

  /** Notes how things stand before the first request, and what a request starts. */
  watch() {
    const fresh = this;
    process.on("worker", (worker) => this.workers.add(worker));
    const { prototype } = childProcess.ChildProcess;
    const spawn = Reflect.get(prototype, "spawn");
    Reflect.set(prototype, "spawn", /** @this {childProcess.ChildProcess} @param {unknown[]} args */ function (...args) {
      fresh.children.add(this);
      return spawn.apply(this, args);
    });
    for (const name of ["register", "registerHooks"]) {
      const register = Reflect.get(Module, name);
      if (!register) continue;
      Reflect.set(Module, name, (/** @type {unknown[]} */ ...args) => {
        this.reusable = false;
        return register(...args);
      });
    }
    Module.syncBuiltinESMExports();
    this.loadReexports();
    this.watching = true;
    for (const [file, module] of Object.entries(require.cache)) if (isKept(file)) this.originals.addExports(module?.exports);
    for (const object of [globalThis, Error, console, process.env, fs, Module, Module.prototype, loader._extensions]) this.originals.add(object);
  }

  /**
   * For an import of a CommonJS module, Node puts those that it re-exports in the cache before they have
   * run. Where a folder has asked for one before, require() takes it for a cycle, and gives no exports.
   */
  loadReexports() {
    const { _load: load } = loader;
    loader._load = (request, parent, ...rest) => {
      const file = parent && Atomics.load(this.generation, 0) > 0 ? resolved(request, parent) : "";
      const module = require.cache[file];
      const waits = module && !module.loaded && !this.begun.has(module);
      return waits ? load.call(Module, file, null, ...rest) : load.call(Module, request, parent, ...rest);
    };
  }

  /** Undoes a request, and reports whether the process can take another. */
  async end() {
    if (!this.reusable || [...this.children].some((child) => child.exitCode === null && child.signalCode === null)) return false;
    await Promise.all([...this.workers].map((worker) => worker.removeAllListeners("exit").terminate()));
    this.unload();
    this.originals.restore();
    this.parsed.end();
    Atomics.add(this.generation, 0, 1);
    return this.reusable && fitsHeap();
  }

  unload() {
    const modules = Object.entries(require.cache).filter(([file]) => !file.startsWith(`${__dirname}/`));
    let parserStays = !this.parsed.readDisk;
    for (const [file, module] of modules) {
      // Even a parser that goes is cleared, or an ES module that has imported it would hold its programs for good.
      if (file.endsWith("/typescript-estree/dist/index.js")) {
        module?.exports.clearCaches?.();
        parserStays &&= Boolean(module?.exports.addCandidateTSConfigRootDir); // older ones may clear less
      }
      // What a compiler of another name reads is not seen.
      if (file.endsWith("/typescript-estree/dist/version-check.js")) parserStays &&= Boolean(module?.children.some((child) => Parsed.adopted.has(child.exports)));
      // The rules, which stay, are tied to the first parser that uses the native compiler.
      if (file.includes("/typescript-estree/dist/native/")) this.reusable = false;
    }
    if (parserStays) this.parserOriginals.restore();
    else this.parserOriginals = new Originals();
    /** @param {string} file */
    const stays = (file) => isKept(file) || (parserStays && (isParser(file) || isPreset(file)));
    for (const [file, module] of modules) {
      if (!module?.loaded || !stays(file)) delete require.cache[file];
      else module.children = module.children.filter((child) => stays(child.filename));
    }
    for (const [request, file] of Object.entries(loader._pathCache)) {
      if (!file.includes("/node_modules/")) delete loader._pathCache[request];
    }
  }
}

/** @param {string} request @param {NodeJS.Module} parent */
function resolved(request, parent) {
  try {
    return loader._resolveFilename(request, parent);
  } catch {
    return ""; // the load says why
  }
}

function fitsHeap() {
  const fits = () => v8.getHeapStatistics().used_heap_size < HEAP_LIMIT;
  if (fits()) return true;
  v8.setFlagsFromString("--expose-gc");
  vm.runInNewContext("gc")();
  return fits();
}

module.exports = { Fresh };
