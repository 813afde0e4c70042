// Drives TypeScript up to version 6, which is a JavaScript library. Between calls it keeps syntax
// trees and results but no checker, so its memory grows with the sources and not with the projects.
"use strict";
const path = require("node:path");
const v8 = require("node:v8");
const { affected } = require("./reach.cjs");

/**
 * @typedef {typeof import("typescript")} TypeScript
 * @typedef {import("typescript").Program} Program
 * @typedef {import("typescript").SourceFile} SourceFile
 * @typedef {import("typescript").CompilerOptions} Options
 * @typedef {import("./main.cjs").Problem} Problem
 * @typedef {import("./disk.cjs").View} View
 * @typedef {import("./reach.cjs").Build} Build
 */

/** The last two versions of each file, shared by the projects that parse it alike. @type {Map<string, SourceFile[]>} */
const trees = new Map();

/** @param {TypeScript} ts */
const lister = (ts) => (/** @type {string} */ query) => {
  const [dir, ...filters] = JSON.parse(query).map((/** @type {unknown} */ value) => value ?? undefined);
  return JSON.stringify(ts.sys.readDirectory(dir, ...filters));
};

/** @param {TypeScript} ts @param {View} view @returns {Build} */
function build(ts, view) {
  const system = {
    fileExists: view.fileExists.bind(view),
    directoryExists: view.directoryExists.bind(view),
    readFile: view.readFile.bind(view),
    realpath: view.realpath.bind(view),
    getDirectories: (/** @type {string} */ dir) => view.entries(dir).directories,
    readDirectory: (/** @type {unknown[]} */ ...query) => JSON.parse(view.ask("list", JSON.stringify(query), lister(ts)) ?? "[]"),
    getCurrentDirectory: () => path.dirname(view.config),
  };
  /** @type {Map<string, import("typescript").ParsedCommandLine | undefined>} */
  const configs = new Map();
  /** @param {string} file */
  const parse = (file) => {
    if (!configs.has(file)) {
      const host = { ...ts.sys, ...system, onUnRecoverableConfigFileDiagnostic() {} };
      configs.set(file, system.readFile(file) === undefined ? undefined : ts.getParsedCommandLineOfConfigFile(file, {}, host));
    }
    return configs.get(file);
  };
  const parsed = parse(view.config);
  if (!parsed) throw new Error("the file cannot be read");
  /** @type {Options} */
  const options = { ...parsed.options, noCheck: false, stripInternal: false, noEmitOnError: false, traceResolution: false };
  // It is not enumerable, and errors in the options are placed through it.
  Object.defineProperty(options, "configFile", { value: parsed.options.configFile });
  const parsing = ts.version + ts.createDocumentRegistry().getKeyForCompilationSettings({ ...options, pathsBasePath: undefined });
  const roots = new Set(parsed.fileNames);

  const plain = ts.createCompilerHost(options);
  /** @type {Map<Options, import("typescript").ModuleResolutionCache>} */
  const caches = new Map();
  /** @param {Options} settings */
  const cacheFor = (settings) => {
    if (!caches.has(settings)) caches.set(settings, ts.createModuleResolutionCache(system.getCurrentDirectory(), plain.getCanonicalFileName, settings));
    return caches.get(settings);
  };
  /** @type {Build["imports"]} */
  const imports = [];
  /** @type {import("typescript").CompilerHost & {useSourceOfProjectReferenceRedirect(): boolean}} */
  const host = {
    ...plain,
    ...system,
    writeFile() {},
    getParsedCommandLine: parse,
    useSourceOfProjectReferenceRedirect: () => true,
    getSourceFile(file, how) {
      const text = view.readFile(file);
      if (text === undefined) return undefined;
      const key = `${parsing} ${typeof how === "object" && how.impliedNodeFormat} ${file}`;
      const known = trees.get(key) ?? [];
      const tree = known.find((version) => version.text === text) ?? ts.createSourceFile(file, text, how);
      trees.set(key, [tree, ...known.filter((version) => version !== tree)].slice(0, 2));
      return tree;
    },
    // Versions before 5 do not call this, and leave imports empty.
    resolveModuleNameLiterals(literals, from, reference, _, tree) {
      const builder = roots.has(from) ? undefined : view.builderOf(from);
      const settings = reference?.commandLine.options ?? (builder ? parse(builder)?.options : undefined) ?? options;
      return literals.map((literal) => {
        const mode = ts.getModeForUsageLocation(tree, literal, settings);
        const result = ts.resolveModuleName(literal.text, from, settings, host, cacheFor(settings), undefined, mode);
        if (!result.resolvedModule) return result;
        const { resolvedFileName: found } = result.resolvedModule;
        const file = view.sourceOf(found) ?? found;
        imports.push([from, file]);
        return { ...result, resolvedModule: { ...result.resolvedModule, resolvedFileName: file } };
      });
    },
  };
  if ("JSDocParsingMode" in ts) host.jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeErrors;
  const program = ts.createProgram({
    rootNames: parsed.fileNames,
    options,
    projectReferences: parsed.projectReferences,
    configFileParsingDiagnostics: ts.getConfigFileParsingDiagnostics(parsed),
    host,
  });
  return { program, imports };
}

/** @param {TypeScript} ts @param {string} config @returns {import("./main.cjs").Check} */
function classic(ts, config) {
  /** @type {WeakMap<View, Map<string, Problem[]>>} */
  const byFile = new WeakMap();

  /** @param {readonly import("typescript").Diagnostic[]} diagnostics @returns {Problem[]} */
  const describe = (diagnostics) =>
    diagnostics.filter(({ category }) => category === ts.DiagnosticCategory.Error).map(({ file, start = 0, code, messageText }) => {
      const place = file?.getLineAndCharacterOfPosition(start);
      return {
        file: file?.fileName ?? config,
        line: place ? place.line + 1 : 0,
        column: file && place ? [...file.text.slice(start - place.character, start)].length + 1 : 0,
        rule: `TS${code}`,
        message: ts.flattenDiagnosticMessageText(messageText, "\n"),
      };
    });

  return (view, { earlier, only, inOrder }) => {
    const heap = v8.getHeapStatistics();
    if (heap.used_heap_size > heap.heap_size_limit / 2) trees.clear();
    const now = build(ts, view);
    const { program } = now;
    const { declaration, composite } = program.getCompilerOptions();
    const stale = earlier && !only ? affected(ts, now, earlier.outdated(), () => build(ts, earlier)) : undefined;
    const roots = new Set(program.getRootFileNames());
    /** @type {Map<string, Problem[]>} */
    const problems = new Map();
    const all = program.getSourceFiles();
    const wanted = all.map(({ fileName }) => !only || only.has(fileName));
    for (const tree of inOrder ? all.slice(0, wanted.lastIndexOf(true) + 1) : all.filter((_, i) => wanted[i])) {
      const file = tree.fileName;
      if (!view.inProject(file) || (!roots.has(file) && view.builderOf(file))) continue;
      const standing = earlier && stale && !stale.has(file) ? byFile.get(earlier)?.get(file) : undefined;
      problems.set(file, standing ?? describe([
        ...program.getSyntacticDiagnostics(tree),
        // An error with no file falls to whichever file is checked first.
        ...program.getSemanticDiagnostics(tree).filter((diagnostic) => diagnostic.file),
        ...(declaration || composite ? program.getDeclarationDiagnostics(tree) : []),
      ]));
    }
    byFile.set(view, problems);
    const general = describe([...program.getConfigFileParsingDiagnostics(), ...program.getOptionsDiagnostics()]);
    // A referenced project's sources are read here, and checked there.
    const files = [...problems.keys()].filter((file) => !program.getProjectReferences()?.length || roots.has(file));
    return { problems: [...general, ...[...problems.values()].flat()], files, options: program.getCompilerOptions(), partial: only !== undefined };
  };
}

module.exports = { classic };
