// Drives TypeScript 7, a native program, through the client that its package holds. It is quick
// enough to start afresh for each project that has changed.
"use strict";
const path = require("node:path");
const { pathToFileURL } = require("node:url");

/**
 * The part of the client that versions 7.0 and 7.1 share.
 * @typedef {{fileName?: string, pos: number, code: number, category: number, text: string, messageChain?: Diagnostic[]}} Diagnostic
 * @typedef {(file?: string) => Diagnostic[]} Diagnose
 * @typedef {Record<`get${"Syntactic" | "Semantic" | "Declaration" | "ConfigFileParsing" | "Program"}Diagnostics`, Diagnose>} Program
 * @typedef {{configFileName: string, program: Program}} Project
 * @typedef {(changes: {openProjects: string[]}) => {getProjects(): Project[]}} Open
 * @typedef {{options: {declaration?: boolean, composite?: boolean} & import("./main.cjs").Options, fileNames: string[]}} Config
 * @typedef {{createSnapshot?: Open, updateSnapshot: Open, parseConfigFile(file: string): Config, close(): void}} API
 * @typedef {import("./disk.cjs").View} View
 */

const ERROR = 1;

/** @param {Diagnostic} diagnostic @returns {string} */
const wording = ({ text, messageChain = [] }) => [text, ...messageChain.map(wording)].join("\n").replaceAll("\n", "\n  ");

/** @param {View} view @param {Diagnostic} diagnostic @returns {import("./main.cjs").Problem} */
function describe(view, diagnostic) {
  const { fileName, pos, code } = diagnostic;
  const lines = fileName ? (view.readFile(fileName) ?? "").slice(0, pos).split(/\r\n?|[\n\u2028\u2029]/) : [];
  return {
    file: fileName || view.config,
    line: lines.length,
    column: fileName ? [...lines[lines.length - 1]].length + 1 : 0,
    rule: `TS${code}`,
    message: wording(diagnostic),
  };
}

/** @param {NodeJS.Require} requireThere @param {string} config @returns {Promise<import("./main.cjs").Check>} */
async function native(requireThere, config) {
  const stable = "./sync" in requireThere("typescript/package.json").exports;
  /** @param {string} name */
  const load = (name) => import(pathToFileURL(requireThere.resolve(`typescript/${stable ? "" : "unstable/"}${name}`)).href);
  const { API } = await load("sync");
  const { serverFS } = await load("fs");

  return (view) => {
    const fs = {
      fileExists: view.fileExists.bind(view),
      directoryExists: view.directoryExists.bind(view),
      realpath: view.realpath.bind(view),
      getAccessibleEntries: view.entries.bind(view),
      readFile: (/** @type {string} */ file) => view.readFile(file) ?? (stable ? undefined : null),
      ...(stable && { stat: serverFS.fakeStat, writeFile: serverFS.error, removeFile: serverFS.error }),
    };
    /** @type {API} */
    const api = new API({ cwd: path.dirname(config), fs });
    try {
      const { options, fileNames } = api.parseConfigFile(config);
      const snapshot = (api.createSnapshot ?? api.updateSnapshot).call(api, { openProjects: [config] });
      const program = snapshot.getProjects().find((project) => project.configFileName === config)?.program;
      if (!program) throw new Error("the project does not load");
      const roots = new Set(fileNames);
      const inSources = [
        ...program.getSyntacticDiagnostics(),
        ...program.getSemanticDiagnostics(),
        ...(options.declaration || options.composite ? program.getDeclarationDiagnostics() : []),
      ].filter(({ fileName }) => fileName && view.inProject(fileName) && (roots.has(fileName) || !view.builderOf(fileName)));
      const problems = [...program.getConfigFileParsingDiagnostics(), ...program.getProgramDiagnostics(), ...inSources]
        .filter(({ category }) => category === ERROR)
        .map((diagnostic) => describe(view, diagnostic));
      return { problems, files: fileNames, options };
    } finally {
      api.close();
    }
  };
}

module.exports = { native };
