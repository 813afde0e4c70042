// Answers, in one process, questions of which ESLint's command line takes one at a time.
// The request comes on standard input, and the answer is the last line of the output.

/**
 * @typedef {object} Request
 * @property {"ignored" | "rules"} question which folders are ignored, or which rules are on for any file
 * @property {string[]} paths
 * @property {boolean} flat
 * @property {string} config the file to use for every path, or ""
 * @property {string[]} ignorePatterns
 * @property {string} ignorePath
 */

/** @type {Request} */
const { question, paths, flat, config, ignorePatterns, ignorePath } = JSON.parse(require("fs").readFileSync(0, "utf8"));

// No configuration has a pattern for this name, so only one for its folder can ignore it.
const probe = "folder.lintburn";

/** @returns {Promise<string[]>} */
async function answer() {
  const api = require("eslint");
  const ESLint = api.loadESLint
    ? await api.loadESLint({ useFlatConfig: flat })
    : flat ? require("eslint/use-at-your-own-risk").FlatESLint : api.ESLint;
  const options = config ? { overrideConfigFile: config } : {};
  const found = new Set();
  if (question === "ignored") {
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

answer().then((list) => process.stdout.write(`\n${JSON.stringify(list)}`, () => process.exit(0)));
