// How a value is written down, so that two runs can be compared by their texts.
// The scripts of this folder are the body of one function, which takes `host` and `plan`.

// The code under test may replace any of these.
const { parse, stringify } = JSON;
const { getOwnPropertyDescriptor, getOwnPropertyNames, getPrototypeOf, keys } = Object;
const sourceOf = Function.prototype.call.bind(Function.prototype.toString);

plan = parse(plan);
const facts = (host.parsedFacts ??= parse(host.facts()));
const stop = host.stop;

/** @type {WeakMap<object, {name: string, isToken: boolean}>} */
const standIns = new WeakMap();
/** The errors that the code, or a stand-in, threw on purpose. @type {WeakSet<object>} */
const intended = new WeakSet();
/** What is known of the run so far. */
const seen = { loading: true, reached: 0, fault: false, guessed: false, cast: false, caught: false };

/** What JSX makes. */
class Element {
  /** @param {string} tag @param {Record<string, unknown>} props */
  constructor(tag, props) {
    this.type = tag;
    this.props = props;
  }
}

/** @param {unknown} value @returns {value is object} */
const isObject = (value) => (typeof value === "object" && value !== null) || typeof value === "function";

/**
 * Notes an error that the interpreter threw. A method that the old version never names may be one
 * that the interpreter lacks, or that the real input has.
 * @param {unknown} error
 */
function noteFault(error) {
  if (!isObject(error) || standIns.has(error) || intended.has(error)) return;
  if (!(error instanceof TypeError || error instanceof ReferenceError || error instanceof RangeError)) return;
  const missing = /has no member '(.*)'/.exec(error.message);
  if (missing && !host.knows(missing[1])) stop();
  seen.fault = true;
}

/** Ends the run at a stack trace or a function's source, which show the emitted code and not the user's. */
/** @template T @param {T} value @returns {T} */
function portable(value) {
  if (typeof value === "string" && (value.includes("<eval>") || value.includes("__r."))) stop();
  return value;
}

/** @param {object} value @param {string} key @returns {unknown} */
const ownValue = (value, key) => getOwnPropertyDescriptor(value, key)?.value;

/**
 * Keys are sorted, and those that hold undefined left out. Functions are all alike: they are compared by calling them.
 * @param {unknown} value @param {number} [depth] @returns {string}
 */
function show(value, depth = 0) {
  if (typeof value === "string") return stringify(portable(value));
  if (typeof value === "bigint") return `${value}n`;
  // Sums in another order round differently.
  if (typeof value === "number") return String(Number.isInteger(value) ? value : Number(value.toPrecision(12)));
  if (!isObject(value)) return typeof value === "symbol" ? "a symbol" : String(value);
  if (standIns.has(value)) return standIns.get(value).name;
  if (typeof value === "function") return "a function";
  if (depth > 7) return "…";
  host.tick();
  const list = (items) => [...items].slice(0, 40).map((item) => show(item, depth + 1)).join(", ");
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && value.length >= 0)) return `[${list(value)}]`;
  if (value instanceof Map) return `new Map([${list(value)}])`;
  if (value instanceof Set) return `new Set([${list(value)}])`;
  if (value instanceof Promise) return "a promise";
  if (value instanceof RegExp) return "a pattern";
  if (value instanceof Date) return `new Date(${value.getTime()})`;
  if (value instanceof Error) {
    noteFault(value);
    return `${value.name}(${show(String(value.message))})`;
  }
  if (value instanceof Element) return `<${value.type} ${show(value.props, depth)}>`;
  if (value[Symbol.toStringTag] === "Arguments" || ownValue(value, Symbol.iterator) === Array.prototype.values) return `[${list(value)}]`;
  const entries = keys(value).sort().filter((key) => ownValue(value, key) !== undefined);
  return entries.length === 0 ? "{}" : `{ ${entries.map((key) => `${key}: ${show(ownValue(value, key), depth + 1)}`).join(", ")} }`;
}
