// Ordinary values, made from the shapes of shapes.go. A value depends only on the seed, its shape
// and its name, so both versions get the same one whenever they ask.

/**
 * @typedef {object} Alternative
 * @property {string} kind
 * @property {string} [json]
 * @property {string[]} [path]
 * @property {{key: string, shape: number}[]} [props]
 * @property {number[]} [slots]
 * @property {number} inner
 * @property {number} key
 * @property {boolean} [keyed]
 * @property {boolean} [used]
 * @property {boolean} [signed]
 * @property {boolean} [fraction]
 * @property {"whole" | "prefix" | "json"} [parsed]
 * @property {boolean} [guessed]
 *
 * @typedef {object} Place
 * @property {string} name how the code would spell the value
 * @property {number} salt
 * @property {number} depth
 * @property {boolean} open it comes from a stand-in, so it may have properties that no shape lists
 */

/** @type {Alternative[][]} */
const shapes = (host.shapes ??= []);
/** @param {number} id @returns {Alternative[]} */
const shapeOf = (id) => (shapes[id] ??= parse(host.shape(id)));

/** Gives the value of a top-level name. @type {(name: string) => unknown} */
let binding = stop;

/** @param {string} name @param {number} [salt] @returns {<T>(list: T[]) => T} */
function chooser(name, salt = 0) {
  let count = 0;
  return (list) => list[host.hash(`${plan.seed} ${salt} ${count++} ${name}`) % list.length];
}

/** @param {Place} place @param {string} suffix @returns {Place} */
const within = (place, suffix) => ({ name: place.name + suffix, salt: place.salt, depth: place.depth + 1, open: place.open });

const KEYS = ["a", plan.seed % 2 && facts.keys.length > 0 ? chooser("key")(facts.keys) : "b"];
const PARSED = { whole: ["0", "7", "12", "1.5"], prefix: ["0", "7", "12", "1.5", "12px"], json: ['{"a":1}', "[1]", "{}", "a"] };
const WORDS = ["", "a", "a", "b", "ab", "Ab c", "2024-03-09", " a.b/c "];

/** @param {ReturnType<typeof chooser>} choose @param {Alternative} sort @returns {number} */
function makeNumber(choose, sort) {
  const unusual = [sort.signed && -1, sort.fraction && 2.5, sort.signed && sort.fraction && -1.5].filter(Boolean);
  if (unusual.length > 0 && choose([true, false, false])) return choose(unusual);
  if (facts.numbers.length === 0 || choose([true, false])) return choose([0, 1, 2, 3, 7, 12]);
  const named = choose(facts.numbers);
  return Math.max(0, named + (Number.isInteger(named) ? choose([0, 0, 1, -1]) : 0));
}

/** @param {ReturnType<typeof chooser>} choose @param {Alternative} sort @returns {string} */
function makeString(choose, sort) {
  if (sort.parsed) return choose(PARSED[sort.parsed]);
  const source = choose([WORDS, facts.strings, facts.matches, facts.matches].filter((list) => list.length > 0));
  const text = choose(source);
  if (source === WORDS) return text;
  const other = choose(source);
  return choose([text, text, text, `${text}a`, `a${text}b`, `${text}a${other}b`, `${text}\n${other}`, text.toUpperCase(), text.replace(".", "x")]);
}

/** @param {number} id @param {Place} place @returns {unknown} */
function make(id, place) {
  host.tick();
  const choose = chooser(place.name, place.salt);
  const all = shapeOf(id);
  const ending = place.depth > 3 && all.find((sort) => sort.kind === "undefined" || sort.json === "null");
  const sort = ending || choose(all);
  if (sort.guessed && !(seen.loading && (sort.kind === "token" || sort.kind === "object"))) seen.guessed = true;
  const size = place.depth > 3 ? 0 : choose(place.depth > 1 ? [0, 1, 1, 2] : [0, 1, 2, 2, 3]);
  const several = (each) => Array.from({ length: size }, (_, i) => each(within(place, `[${i}]`)));
  switch (sort.kind) {
    case "undefined": return undefined;
    case "literal": return parse(sort.json);
    case "constant": return seen.loading ? standIn(place, null) : sort.path.slice(1).reduce((value, key) => value?.[key], binding(sort.path[0]));
    case "number": return makeNumber(choose, sort);
    case "string": return makeString(choose, sort);
    case "boolean": return choose([true, false]);
    case "date": return new Date(choose([1709987415005, 946684800250]));
    case "regexp": return choose([/a/, /^b/]);
    case "error": return intend(new Error("failed"));
    case "array": return several((at) => make(sort.inner, at));
    case "set": return new Set(several((at) => make(sort.inner, at)));
    case "map": return new Map(several((at) => [make(sort.key, within(at, "[0]")), make(sort.inner, at)]));
    case "tuple": return (sort.slots ?? []).map((slot, i) => make(slot, within(place, `[${i}]`)));
    case "promise": return Promise.resolve(make(sort.inner, place));
    case "object": return place.open || place.depth > 4 ? standIn(place, sort) : makeObject(sort, place, size);
    case "function": return standIn(place, sort);
    default: return standIn(place, null);
  }
}

/** @param {Alternative} sort @param {Place} place @param {number} size @returns {Record<string, unknown>} */
function makeObject(sort, place, size) {
  const object = {};
  if (sort.keyed) {
    for (const key of KEYS.slice(0, size)) object[key] = make(sort.inner, within(place, `.${key}`));
  }
  for (const { key, shape } of sort.props ?? []) {
    const value = make(shape, within(place, `.${key}`));
    if (value !== undefined) object[key] = value;
  }
  return object;
}

/** @template T @param {T} error @returns {T} */
function intend(error) {
  if (isObject(error)) intended.add(error);
  return error;
}
