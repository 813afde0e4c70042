// Hooks of Node's loader. Node keeps an ES module by its URL, so each request gets URLs of its own.

/** @typedef {{kept: RegExp, generation: Int32Array}} Shared */

/** @type {Shared} */
let shared;

/** @param {Shared} data */
export function initialize(data) {
  shared = data;
}

/** @type {import("node:module").ResolveHook} */
export async function resolve(specifier, context, next) {
  const resolved = await next(specifier, context);
  const url = new URL(resolved.url);
  if (url.protocol !== "file:" || !/\.(?:[cm]?[jt]s|json)$/.test(url.pathname) || shared.kept.test(url.pathname)) return resolved;
  url.searchParams.set("lintburn", String(Atomics.load(shared.generation, 0)));
  return { ...resolved, url: url.href };
}
