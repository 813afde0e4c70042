// Loaded before ESLint starts with an .eslintrc. ESLint lints a named file whatever its kind, a
// README too. This has it take only those that it would take from a folder, which depends on the
// overrides of every preset, and those with an extension in LINTBURN_EXTENSIONS.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

/** @typedef {{ filePath: string, config: unknown, ignored: boolean }} Entry */

const program = fs.existsSync(process.argv[1] ?? "") ? fs.realpathSync(process.argv[1]) : "";
if (program.endsWith("/bin/eslint.js")) {
  const { prototype } = require(path.join(program, "../../lib/cli-engine/file-enumerator.js")).FileEnumerator;
  /** @type {(patterns: string[]) => Iterable<Entry>} */
  const named = prototype.iterateFiles;
  prototype.iterateFiles = function* (/** @type {string[]} */ patterns) {
    const extensions = (process.env.LINTBURN_EXTENSIONS ?? "").split(",");
    for (const entry of named.call(this, patterns)) {
      if (extensions.includes(path.extname(entry.filePath)) || this.isTargetPath(entry.filePath, entry.config)) {
        yield entry;
      }
    }
  };
}
