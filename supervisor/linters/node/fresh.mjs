// Hooks for a Node whose loader takes them only in a thread of their own.
import { renew } from "./urls.cjs";

/** @type {import("./urls.cjs").Shared} */
let shared;

/** @param {import("./urls.cjs").Shared} data */
export function initialize(data) {
  shared = data;
}

/** @type {import("node:module").ResolveHook} */
export async function resolve(specifier, context, next) {
  return renew(await next(specifier, context), shared);
}
