// Stand-ins for imports, globals and callbacks. They record their calls, and answer by their shape.

/** The step under way. @type {{calls: object[], given: string[], answers: Map<string, unknown>, counts: Map<string, number>}} */
let current;
/** Timers, and promises of stand-ins, that wait for their turn. @type {(() => void)[]} */
const tasks = [];
let pending = 0;

/** One run in four has stand-ins that fail. */
const failing = plan.seed % 4 === 3;

/** @param {string} text @returns {string} */
const brief = (text) => (text.length > 60 ? `${text.slice(0, 40)}…${host.hash(text).toString(36)}` : text);

/** @param {string} name @param {unknown[]} args @param {string} shown @param {string} failed */
function record(name, args, shown, failed) {
  const root = `${name}(${brief(shown)})`;
  const count = current.counts.get(root) ?? 0;
  current.counts.set(root, count + 1);
  current.calls.push({ name, args: shown, pending, failed });
  if (args.some(isObject)) handedOut.push({ root: `${root}#${count}`, value: args });
}

/**
 * A function that is called for its result gives the same one for the same arguments, and is recorded
 * once; one that is named like a query is not recorded at all.
 * @param {Place} place @param {Alternative | null} sort @param {unknown[]} args @param {string} prefix @returns {unknown}
 */
function answer(place, sort, args, prefix) {
  host.tick();
  const name = prefix + place.name;
  while (args.length > 0 && args[args.length - 1] === undefined) args.pop();
  const shown = args.map((arg) => show(arg, 1)).join(", ");
  const call = `${name}(${brief(shown)})`;
  const inner = sort?.inner ?? 0;
  const promised = shapeOf(inner).find((each) => each.kind === "promise");
  const steady = !promised && !prefix && (sort?.used ?? host.isQuery(name)) && !host.isAction(name);
  if (steady && current.answers.has(call)) return current.answers.get(call);

  const at = { name: call, salt: steady ? 0 : (current.counts.get(call) ?? 0), depth: 1, open: true };
  const silent = steady && host.isQuery(name);
  const fails = failing && !seen.loading && !silent && !host.isLogger(name) && chooser(`${call} fails`, at.salt)([true, false]);
  if (!silent) record(name, args, shown, fails ? (promised ? "rejects" : "throws") : "");
  else if (args.some(isObject)) handedOut.push({ root: call, value: args });
  const value = fails ? intend(new Error(`${name} failed`)) : make(promised ? promised.inner : inner, at);
  if (fails) current.given.unshift(`\`${call}\` fails`);
  else if (!standIns.has(value) && value !== undefined) current.given.push(`\`${call}\` gives ${brief(show(value))}`);
  if (steady) current.answers.set(call, value);
  if (!promised && fails) throw value;
  if (!promised) return value;
  pending++;
  return new Promise((resolve, reject) => tasks.push(() => (pending--, fails ? reject(value) : resolve(value))));
}

/** What the new version takes from outside, and the old one never names. Any use of it ends the run. */
const novel = new Proxy(function () {}.bind(), { get: stop, has: stop, set: stop, apply: stop, construct: stop, ownKeys: stop });
standIns.set(novel, { get name() { return stop(); }, isToken: true });

/** Ends the run, if it has got past loading: the code asks something about a value that no shape answers. */
const unknowable = () => void (seen.loading || stop());

/**
 * Makes an object or a function whose properties are made when they are read. With no sort it is a
 * token: a value that may only be handed on.
 * @param {Place} place @param {Alternative | null} sort @param {(key: string) => Place & {shape?: number}} [placeOf] @returns {object}
 */
function standIn(place, sort, placeOf) {
  const props = new Map((sort?.props ?? []).map(({ key, shape }) => [key, shape]));
  const own = new Map();
  const read = (key) => {
    if (own.has(key)) return own.get(key);
    const at = placeOf?.(key) ?? { ...within(place, `.${key}`), open: true };
    const shape = at.shape || props.get(key);
    let value;
    if (shape !== undefined) value = make(shape, at);
    else if (sort?.keyed) value = KEYS.includes(key) ? make(sort.inner, at) : undefined;
    else value = plan.isNew && !host.knows(key) ? novel : standIn(at, null);
    own.set(key, value);
    return value;
  };
  const names = () => [...new Set([...(sort?.keyed ? KEYS : []), ...props.keys(), ...written])].filter((key) => read(key) !== undefined);
  const written = [];
  const callable = sort?.kind !== "object";
  const proxy = new Proxy(callable ? function () {}.bind() : {}, {
    get(target, key) {
      if (key === Symbol.toPrimitive) return (hint) => (hint === "number" && unknowable(), place.name);
      if (key === Symbol.iterator || key === Symbol.asyncIterator) return unknowable(), () => [].values();
      if (key === Symbol.hasInstance) return () => false;
      if (typeof key === "symbol" || key === "then") return undefined;
      if (key === "toJSON") return () => place.name;
      if (!props.has(key) && !own.has(key)) {
        if (key in Object.prototype || (callable && ["call", "apply", "bind"].includes(key))) return target[key];
        if (!sort && (key in Array.prototype || key in String.prototype || key in Promise.prototype)) unknowable();
      }
      return read(key);
    },
    set(_, key, value) {
      if (typeof key === "string") record(`${place.name}.${key}=`, [value], show(value, 1), "");
      own.set(key, value);
      if (typeof key === "string") written.push(key);
      return true;
    },
    deleteProperty: (_, key) => (record(`delete ${place.name}.${String(key)}`, [], "", ""), own.set(key, undefined), true),
    has: (_, key) => (sort || unknowable(), names().includes(key)),
    ownKeys: () => (sort || unknowable(), names()),
    getOwnPropertyDescriptor: (_, key) => (names().includes(key) ? { value: read(key), enumerable: true, configurable: true, writable: true } : undefined),
    // The interpreter lends the array of arguments only for the length of the call.
    apply: (_, __, args) => answer(place, sort, [...args], ""),
    construct(_, args) {
      const made = answer(place, sort, [...args], "new ");
      return isObject(made) ? made : standIn(within(place, "()"), null);
    },
  });
  standIns.set(proxy, { name: place.name, isToken: !sort });
  return proxy;
}
