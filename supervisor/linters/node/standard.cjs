// Lints with the project's standard, whose command prints no JSON and no fixes. The arguments are
// its flags, each as one word, and then the files. It prints ESLint's results.
"use strict";

/** @type {Record<string, string>} */
const lists = { ext: "extensions", ignore: "ignore", global: "globals", plugin: "plugins", env: "envs" };

/** @param {string[]} words */
async function main(words) {
  // @ts-expect-error It is the project's install.
  const standard = (await import("standard")).default;
  /** @type {Record<string, string[]>} */
  const options = {};
  /** @type {string | undefined} */
  let parser;
  for (const word of words.filter((word) => word.startsWith("--"))) {
    const [, name, value] = /^--(\w+?)s?=(.*)$/s.exec(word) ?? [];
    if (name === "parser") {
      parser = value;
    } else if (name in lists) {
      (options[lists[name]] ??= []).push(value);
    }
  }
  standard.eslintConfig.cache = false;
  const files = words.filter((word) => !word.startsWith("--"));
  // Version 16 takes a callback, and later ones return a promise.
  return new Promise((resolve, reject) => {
    /** @type {(error: Error | null, report: { results: unknown[] }) => void} */
    const done = (error, report) => (error ? reject(error) : resolve(report.results));
    standard.lintFiles(files, { ...options, parser }, done)?.then(resolve, reject);
  });
}

main(process.argv.slice(1)).then(
  (results) => console.log("\n" + JSON.stringify(results)),
  (error) => {
    console.error(error);
    process.exitCode = 2;
  },
);
