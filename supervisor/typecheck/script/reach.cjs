// Says which files must be checked again after an edit.
"use strict";
const { shape } = require("./shape.cjs");

/**
 * @typedef {typeof import("typescript")} TypeScript
 * @typedef {import("typescript").Program} Program
 * @typedef {import("typescript").SourceFile} SourceFile
 * @typedef {{program: Program, imports: [from: string, to: string][]}} Build
 */

/** Whether a file declares something that needs no import. @param {TypeScript} ts @param {SourceFile} tree */
const isGlobal = (ts, tree) => !ts.isExternalModule(tree) || tree.statements.some((statement) =>
  ts.isNamespaceExportDeclaration(statement) || (ts.isModuleDeclaration(statement) && statement.name.text === "global"));

/** A file depends on those that it imports, and on those that add to it with `declare module`. @param {TypeScript} ts @param {Build} build */
function dependencies(ts, { program, imports }) {
  const checker = program.getTypeChecker();
  const edges = [...imports];
  /** @param {import("typescript").Node} node */
  const visit = (node) => {
    const isName = ts.getNameOfDeclaration(/** @type {import("typescript").Declaration} */ (node.parent)) === node;
    for (const merged of (isName && checker.getSymbolAtLocation(node)?.declarations) || []) {
      edges.push([merged.getSourceFile().fileName, node.getSourceFile().fileName]);
    }
    ts.forEachChild(node, visit);
  };
  for (const statement of program.getSourceFiles().filter(ts.isExternalModule).flatMap((tree) => tree.statements)) {
    if (ts.isModuleDeclaration(statement) && ts.isStringLiteral(statement.name)) ts.forEachChild(statement, visit);
  }
  return edges;
}

/** By file, those that depend on it in any of some builds. @param {TypeScript} ts @param {Build[]} builds */
function dependentsIn(ts, builds) {
  /** @type {Map<string, Set<string>>} */
  const dependents = new Map();
  for (const [from, to] of builds.flatMap((build) => dependencies(ts, build))) dependents.set(to, (dependents.get(to) ?? new Set()).add(from));
  return dependents;
}

/**
 * The files whose errors may differ after an edit; undefined stands for all.
 * @param {TypeScript} ts @param {Build} now @param {string[]} edited @param {() => Build} earlier
 */
function affected(ts, now, edited, earlier) {
  if (!edited.every((file) => file && now.program.getSourceFile(file))) return undefined;
  // To compare a file's shapes costs about as much as to check it twice.
  if (edited.length * 2 > now.program.getRootFileNames().length) return undefined;
  const builds = [earlier(), now];
  const [oldNames, names] = builds.map(({ program }) => program.getSourceFiles().map((tree) => tree.fileName).sort().join("\0"));
  if (oldNames !== names) return undefined;

  let dependents; // Most edits change no shape.
  /** @type {Set<string>} */
  const reshaped = new Set();
  for (const file of edited) {
    if (reshaped.has(file)) continue;
    const [oldShape, newShape] = builds.map(({ program }) => shape(ts, program, /** @type {SourceFile} */ (program.getSourceFile(file))));
    if (oldShape === newShape) continue;
    if (now.imports.length === 0) return undefined;
    dependents ??= dependentsIn(ts, builds);
    const reached = new Set([file]);
    for (const next of reached) {
      if (builds.map(({ program }) => program.getSourceFile(next)).some((tree) => !tree || isGlobal(ts, tree))) return undefined;
      reshaped.add(next);
      for (const other of dependents.get(next) ?? []) if (!reshaped.has(other)) reached.add(other);
    }
  }
  return new Set([...edited, ...reshaped]);
}

module.exports = { affected };
