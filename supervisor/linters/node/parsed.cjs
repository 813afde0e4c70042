// Each request builds its TypeScript programs anew, from the disk. Most of that work is parsing the
// declarations of the standard library and of packages, so a tree of one is used again if its text is
// the same. The project's own files are not: their symbols remember comments from other files.
"use strict";

/**
 * @typedef {typeof import("typescript")} TypeScript
 * @typedef {import("typescript").SourceFile & {version?: string}} SourceFile
 * @typedef {{fileName: string, getLatestVersion(): string, getSnapshot(): import("typescript").IScriptSnapshot}} ScriptInfo
 * @typedef {object} Service the parts of a project service that TypeScript does not declare
 * @property {unknown} jsDocParsingMode
 * @property {(path: string) => ScriptInfo | undefined} getScriptInfoForPath
 * @property {(key: string, path: string) => SourceFile | undefined} getDocument
 * @property {(key: string, path: string, file: SourceFile) => void} setDocument
 */

/** A tree is dropped after this many requests that have parsed others and not it. */
const UNUSED_LIMIT = 4;

/** @param {string} file */
const isInstalled = (file) => file.includes("/node_modules/") && /\.d\.[cm]?ts$/.test(file);

class Parsed {
  /** @type {Map<string, {file: SourceFile, used: number}>} */
  trees = new Map();
  request = 0;
  compilers = 0;
  /** Whether a compiler has looked at the disk during this request. */
  readDisk = false;

  /** A tree serves one program of a request, since a service may edit it. @param {string} key @param {() => string | undefined} read */
  take(key, read) {
    const tree = this.trees.get(key);
    if (!tree || tree.used === this.request || tree.file.text !== read()) return undefined;
    tree.used = this.request;
    return tree.file;
  }

  /** @param {string} key @param {SourceFile | undefined} file */
  put(key, file) {
    if (file && isInstalled(file.fileName)) this.trees.set(key, { file, used: this.request });
    return file;
  }

  end() {
    this.readDisk = false;
    if (![...this.trees.values()].some(({ used }) => used === this.request)) return;
    this.request++;
    for (const [key, { used }] of this.trees) if (this.request - used > UNUSED_LIMIT) this.trees.delete(key);
  }

  /** Takes on a module if it is a compiler. @param {NodeJS.Module} loaded @param {(object: object) => void} protect undoes later patches */
  adopt(loaded, protect) {
    /** @type {TypeScript} */
    const ts = loaded.exports;
    if (!/\/typescript\/lib\/(?:typescript|tsserverlibrary)\.js$/.test(loaded.filename) || !ts.sys || Parsed.adopted.has(ts)) return;
    ts.sys.getCurrentDirectory = () => process.cwd(); // its own remembers the first
    for (const name of /** @type {const} */ (["readFile", "fileExists", "directoryExists", "readDirectory", "realpath"])) {
      const look = ts.sys[name];
      if (!look) continue;
      ts.sys[name] = (/** @type {unknown[]} */ ...args) => {
        this.readDisk = true;
        return Reflect.apply(look, ts.sys, args);
      };
    }
    protect(ts.sys);
    const compiler = this.compilers++;
    this.serveService(ts, compiler);
    // The compiler's exports cannot be replaced, so it gets others.
    const createCompilerHost = { value: this.hostMaker(ts, compiler), enumerable: true, configurable: true, writable: true };
    loaded.exports = Object.defineProperties({}, { ...Object.getOwnPropertyDescriptors(ts), createCompilerHost });
    // Without these, each file that imports the compiler copies its 2,000 exports, at every request.
    Object.defineProperties(loaded.exports, { __esModule: { value: true }, default: { value: loaded.exports } });
    Parsed.adopted.add(loaded.exports);
  }

  static adopted = new WeakSet();

  /** For `parserOptions.project`. @param {TypeScript} ts @param {number} compiler @returns {TypeScript["createCompilerHost"]} */
  hostMaker(ts, compiler) {
    return (options, ...settings) => {
      const host = ts.createCompilerHost(options, ...settings);
      const { getSourceFile } = host;
      const affecting = [ts.createDocumentRegistry().getKeyForCompilationSettings(options), options.importHelpers, options.jsx, options.jsxImportSource];
      host.getSourceFile = (name, how, ...rest) => {
        const { languageVersion, impliedNodeFormat, jsDocParsingMode } = typeof how === "object" ? how : /** @type {import("typescript").CreateSourceFileOptions} */ ({ languageVersion: how });
        const key = JSON.stringify([compiler, name, languageVersion, impliedNodeFormat, jsDocParsingMode, settings, affecting]);
        return this.take(key, () => host.readFile(name)) ?? this.put(key, getSourceFile(name, how, ...rest));
      };
      return host;
    };
  }

  /** For `parserOptions.projectService`. @param {TypeScript} ts @param {number} compiler */
  serveService(ts, compiler) {
    const parsed = this;
    const service = /** @type {Service | undefined} */ (/** @type {unknown} */ (ts.server?.ProjectService?.prototype));
    if (!service?.getDocument) return;
    const { getDocument, setDocument } = service;
    /** @param {Service} owner @param {string} settings @param {string} path */
    const keyOf = (owner, settings, path) => JSON.stringify([compiler, owner.getScriptInfoForPath(path)?.fileName, owner.jsDocParsingMode, settings]);
    service.getDocument = function (settings, path) {
      const own = getDocument.call(this, settings, path);
      const info = this.getScriptInfoForPath(path);
      if (own || !info) return own;
      const file = parsed.take(keyOf(this, settings, path), () => info.getSnapshot().getText(0, info.getSnapshot().getLength()));
      if (file) {
        file.version = info.getLatestVersion();
        setDocument.call(this, settings, path, file);
      }
      return file;
    };
    service.setDocument = function (settings, path, file) {
      setDocument.call(this, settings, path, file);
      parsed.put(keyOf(this, settings, path), file);
    };
  }
}

module.exports = { Parsed };
