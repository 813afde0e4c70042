// Node keeps an ES module by its URL, so each request gets URLs of its own.
"use strict";

/** @typedef {{kept: RegExp, generation: Int32Array}} Shared */

/** @param {import("node:module").ResolveFnOutput} resolved @param {Shared} shared */
function renew(resolved, { kept, generation }) {
  const url = new URL(resolved.url);
  if (url.protocol !== "file:" || !/\.(?:[cm]?[jt]s|json)$/.test(url.pathname) || kept.test(url.pathname)) return resolved;
  url.searchParams.set("lintburn", String(Atomics.load(generation, 0)));
  return { ...resolved, url: url.href };
}

module.exports = { renew };
