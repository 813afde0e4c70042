// The file system as a compiler sees it. Every answer is recorded, so a result stands for as long as
// the disk gives the same answers. A workspace's built declarations lead to their sources.
"use strict";
const fs = require("node:fs");
const path = require("node:path");

/**
 * @typedef {import("./main.cjs").Output} Output
 * @typedef {string | undefined} Answer
 */

const DECLARATION = /\.d\.[cm]?ts$/;
const SOURCE_EXTENSIONS = [".ts", ".tsx", ".mts", ".cts", ".d.ts"];

/** @param {string} dir @param {string} file */
const within = (dir, file) => file === dir || file.startsWith(`${dir}/`);

/** @param {string} file */
const installed = (file) => file.includes("/node_modules/");

/** The compiler takes what it cannot read to be missing. @template T @param {() => T} read */
function attempt(read) {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** @param {Buffer} bytes */
function decode(bytes) {
  if (bytes[0] === 0xfe && bytes[1] === 0xff) bytes.subarray(0, bytes.length & ~1).swap16();
  return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8").replace(/^\uFEFF/, "");
}

class Disk {
  /** @param {string} root @param {string} top @param {Output[]} outputs */
  constructor(root, top, outputs) {
    this.root = root;
    this.top = top;
    this.outputs = outputs;
    /** @type {Map<string, () => Answer>} */
    this.questions = new Map();
    /** The answers since the last refresh. @type {Map<string, Answer>} */
    this.answers = new Map();
    /** @type {Map<string, {stamp: string, text: string}>} */
    this.texts = new Map();
  }

  refresh() {
    this.answers.clear();
  }

  /** @param {string} config */
  view(config) {
    return new View(this, config, new Map());
  }

  /** @param {string} key */
  answer(key) {
    if (!this.answers.has(key)) this.answers.set(key, attempt(() => this.questions.get(key)?.()));
    return this.answers.get(key);
  }

  /** A link that leads from the mirror to the project stands for the mirror's own file. @param {string} file */
  realName(file) {
    const real = fs.realpathSync(file);
    return within(this.root, this.top + real) ? this.top + real : real;
  }

  /** Only an installed file is judged by its times: two quick edits can share them. @param {string} name */
  read(name) {
    const file = installed(name) ? this.realName(name) : name;
    const { ino, size, ctimeMs } = fs.statSync(file);
    const stamp = `${ino} ${size} ${ctimeMs}`;
    const known = this.texts.get(file);
    if (known?.stamp === stamp && installed(file)) return known.text;
    const fresh = decode(fs.readFileSync(file));
    const text = fresh === known?.text ? known.text : fresh; // One copy serves every view.
    this.texts.set(file, { stamp, text });
    return text;
  }
}

/** One check of one project, and all that it learned from the disk. */
class View {
  /** @param {Disk} disk @param {string} config @param {Map<string, Answer>} seen */
  constructor(disk, config, seen) {
    this.disk = disk;
    this.config = config;
    this.seen = seen;
  }

  /** @param {string} kind @param {string} subject @param {(subject: string) => Answer} question */
  ask(kind, subject, question) {
    const key = `${kind}:${subject}`;
    if (!this.seen.has(key)) {
      if (!this.disk.questions.has(key)) this.disk.questions.set(key, question.bind(this.disk, subject));
      this.seen.set(key, this.disk.answer(key));
    }
    return this.seen.get(key);
  }

  /** Lists what has changed since: a file's name for its text, and "" for anything else. */
  outdated() {
    const changed = [];
    for (const [key, answer] of this.seen) {
      if (this.disk.answer(key) !== answer) changed.push(key.startsWith("text:") ? key.slice("text:".length) : "");
    }
    return changed;
  }

  /** @param {string} file */
  readFile(file) {
    return this.ask("text", file, Disk.prototype.read);
  }

  /** @param {string} file */
  hasRead(file) {
    return this.seen.has(`text:${file}`);
  }

  /** @param {string} file */
  kind(file) {
    return this.ask("kind", file, kindOf);
  }

  /** @param {string} dir @returns {{files: string[], directories: string[]}} */
  entries(dir) {
    const names = this.ask("entries", dir, namesIn)?.split("/").filter(Boolean) ?? [];
    /** @param {string} kind */
    const only = (kind) => names.filter((name) => this.kind(path.join(dir, name)) === kind);
    return { files: only("file"), directories: only("folder") };
  }

  /** @param {string} file */
  fileExists(file) {
    return this.kind(file) === "file" || this.sourceOf(file) !== undefined;
  }

  /** @param {string} dir */
  directoryExists(dir) {
    if (this.kind(dir) === "folder") return true;
    const place = this.linkedPlace(dir);
    return place !== undefined && this.disk.outputs.some(({ built }) => within(built, place) || within(place, built));
  }

  /** @param {string} file */
  realpath(file) {
    return this.sourceOf(file) ?? this.withoutLinks(file);
  }

  /** Works for a file that is not there, too. @param {string} file @returns {string} */
  withoutLinks(file) {
    const parent = path.dirname(file);
    if (this.kind(file) === undefined && parent !== file) return path.join(this.withoutLinks(parent), path.basename(file));
    return this.ask("real", file, Disk.prototype.realName) ?? file;
  }

  /** Where in the project an import by a package's name leads, if anywhere. @param {string} file */
  linkedPlace(file) {
    if (this.disk.outputs.length === 0 || !(installed(file) || process.versions.pnp)) return undefined;
    const place = this.withoutLinks(file);
    return this.inProject(place) ? place : undefined;
  }

  /** The source that a workspace's declaration file is built from. @param {string} file */
  sourceOf(file) {
    const place = DECLARATION.test(file) && this.linkedPlace(file);
    if (!place) return undefined;
    for (const { built, source } of this.disk.outputs) {
      if (!within(built, place)) continue;
      const stem = source + place.slice(built.length).replace(DECLARATION, "");
      const names = [stem, `${stem}/index`].flatMap((name) => SOURCE_EXTENSIONS.map((extension) => name + extension));
      const found = names.find((name) => this.kind(name) === "file");
      if (found) return found;
    }
    return undefined;
  }

  /** The tsconfig of the other workspace that builds this file, if there is one. @param {string} file */
  builderOf(file) {
    if (!this.inProject(file)) return undefined;
    /** @type {Output | undefined} */
    let nearest;
    for (const output of this.disk.outputs) {
      if (within(output.source, file) && output.source.length > (nearest?.source.length ?? 0)) nearest = output;
    }
    return nearest?.config && path.dirname(nearest.config) !== path.dirname(this.config) ? nearest.config : undefined;
  }

  /** @param {string} file */
  inProject(file) {
    return within(this.disk.root, file) && !installed(file.slice(this.disk.root.length)) && !file.includes("/.yarn/");
  }
}

/** @param {string} file */
function kindOf(file) {
  const stat = fs.statSync(file, { throwIfNoEntry: false });
  return stat?.isDirectory() ? "folder" : stat?.isFile() ? "file" : undefined;
}

/** @param {string} dir */
const namesIn = (dir) => fs.readdirSync(dir).sort().join("/");

module.exports = { Disk, View };
