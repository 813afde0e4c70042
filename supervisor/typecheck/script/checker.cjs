// Remembers what the compiler has said of one project, and asks it for no more than is needed.
"use strict";
const path = require("node:path");

/**
 * @typedef {import("./main.cjs").Project} Project
 * @typedef {import("./main.cjs").Problem} Problem
 * @typedef {import("./main.cjs").Options} Options
 * @typedef {import("./main.cjs").Check} Check
 * @typedef {import("./disk.cjs").View} View
 * @typedef {{view: View, problems: Problem[], checked: string[], only?: Set<string>}} Outcome With `only`, it speaks for just those files
 */

// A bisection comes back to the same few states of the tree.
const REMEMBERED = 4;

const OPENING_COMMENTS = /^(?:#!.*)?(?:\s|\/\/.*|\/\*[^]*?\*\/)*/;

/** Whether the compiler looks at the types of a file that it reads. @param {string} file @param {string} text @param {Options} options */
function isChecked(file, text, options) {
  const pragma = [...(OPENING_COMMENTS.exec(text)?.[0] ?? "").matchAll(/\/\/\/?\s*@ts-(no)?check\b/g)].pop();
  if (pragma?.[1] || file.endsWith(".json")) return false;
  if (/\.d\.[cm]?ts$/.test(file)) return !options.skipLibCheck;
  return /\.[cm]?tsx?$/.test(file) || Boolean(pragma ?? options.checkJs);
}

/** @param {Outcome} outcome @param {Set<string>} [files] all, if there are none */
const speaksFor = ({ only }, files) => !only || (files !== undefined && [...files].every((file) => only.has(file)));

class Checker {
  /** @param {Project} project @param {string} root @param {import("./disk.cjs").Disk} disk @param {(project: Project) => Promise<Check>} open */
  constructor(project, root, disk, open) {
    this.project = project;
    this.root = root;
    this.disk = disk;
    this.open = open;
    /** @type {Check | undefined} */
    this.check = undefined;
    /** The most that is known of the tree as `read` found it. @type {Outcome | undefined} */
    this.first = undefined;
    /** Of whole checks, the latest first. @type {Outcome[]} */
    this.outcomes = [];
  }

  /** @param {string} file */
  hasRead(file) {
    return this.outcomes.some(({ view }) => view.hasRead(file));
  }

  /** @param {Outcome} outcome */
  remember(outcome) {
    if (!outcome.only) this.outcomes = [outcome, ...this.outcomes.filter((other) => other !== outcome)].slice(0, REMEMBERED);
    return outcome;
  }

  /** @param {View} view @param {import("./main.cjs").Wish} wish @returns {Promise<Outcome>} */
  async compile(view, wish) {
    this.check ??= await this.open(this.project);
    const { problems, files, options, partial } = this.check(view, wish);
    if (partial) return { view, problems, checked: [], only: wish.only };
    const checked = files.filter((file) => isChecked(file, view.readFile(file) ?? "", options));
    return this.remember({ view, problems, checked: checked.map((file) => path.relative(this.root, file)) });
  }

  /** @param {Set<string>} [only] @returns {Promise<Outcome>} */
  async asItIs(only) {
    if (this.first?.only && speaksFor(this.first, only) && this.first.view.outdated().length === 0) return this.first;
    const distances = this.outcomes.map(({ view }) => view.outdated().length);
    const nearest = Math.min(...distances);
    const outcome = this.outcomes[distances.indexOf(nearest)];
    return nearest === 0 ? this.remember(outcome) : this.compile(this.disk.view(this.project.config), { earlier: outcome?.view, only });
  }

  /** Takes in the tree for asRead. */
  async read() {
    return (this.first = await this.compile(this.disk.view(this.project.config), { only: new Set() }));
  }

  /**
   * The compiler's limits, such as on depth, depend on what it has checked before. So an error that shows in a
   * file alone counts as old only if it also shows in the order of a whole check.
   * @param {Set<string>} [only] @returns {Promise<Outcome>}
   */
  async asRead(only) {
    if (!this.first) throw new Error("it has not read the project");
    if (speaksFor(this.first, only)) return this.first;
    const { view } = this.first;
    this.first = await this.compile(view, { only });
    const failing = new Set(this.first.problems.map(({ file }) => file));
    if (only && failing.size > 0) this.first = { ...(await this.compile(view, { only: failing, inOrder: true })), only };
    return this.first;
  }
}

module.exports = { Checker };
