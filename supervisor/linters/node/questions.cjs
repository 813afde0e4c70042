// Answers, at one go, questions of which ESLint's command line takes one at a time.
"use strict";

/**
 * @typedef {object} Question
 * @property {"ignored" | "rules"} about which folders are ignored, or which rules are on for any file
 * @property {string[]} paths
 * @property {boolean} flat
 * @property {string} config the file to use for every path, or ""
 * @property {string[]} ignorePatterns
 * @property {string} ignorePath
 */

// No configuration has a pattern for this name, so only one for its folder can ignore it.
const probe = "folder.lintburn";

/** @param {Question} question @param {NodeJS.Require} requireThere resolves from ESLint's lib folder @returns {Promise<string[]>} */
async function answer({ about, paths, flat, config, ignorePatterns, ignorePath }, requireThere) {
  const api = requireThere("./api.js");
  const ESLint = api.loadESLint
    ? await api.loadESLint({ useFlatConfig: flat })
    : flat ? requireThere("./unsupported-api.js").FlatESLint : api.ESLint;
  const options = config ? { overrideConfigFile: config } : {};
  const found = new Set();
  if (about === "ignored") {
    const eslint = new ESLint(flat
      ? { ...options, ignorePatterns, overrideConfig: { files: [`**/${probe}`] } }
      : { ...options, overrideConfig: { ignorePatterns }, useEslintrc: false, ...(ignorePath && { ignorePath }) });
    for (const folder of paths) {
      if (await eslint.isPathIgnored(`${folder}/${probe}`)) found.add(folder);
    }
    return [...found];
  }
  const eslint = new ESLint(options);
  for (const file of paths) {
    const { rules = {} } = (await eslint.calculateConfigForFile(file)) || {};
    for (const [name, setting] of Object.entries(rules)) {
      if (![0, "off"].includes([].concat(setting)[0])) found.add(name);
    }
  }
  return [...found];
}

module.exports = { answer };
