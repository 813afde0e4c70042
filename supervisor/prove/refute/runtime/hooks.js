// What the emitted code calls, as __r.

const MAX_LENGTH = 4096;
const MAX_BIGINT = 1n << 4096n;

/** @template T @param {T} value @returns {T} */
const count = (value) => ((typeof value === "number" || typeof value === "bigint") && value > MAX_LENGTH && stop(), value);

for (const name of host.isBounded ? [] : ["repeat", "padStart", "padEnd"]) {
  host.isBounded = true;
  const grow = String.prototype[name];
  String.prototype[name] = function (size, ...rest) {
    return Number(size) > MAX_LENGTH ? stop() : grow.call(this, size, ...rest);
  };
}

const commonJS = { exports: {} };
/** @type {Map<string, unknown>} */
const modules = new Map();
/** @type {Map<string, unknown>} */
const globals = new Map();
let defaultExport;

/** @param {string} name @returns {(callback: unknown, ...rest: unknown[]) => number} */
const timer = (name) => (callback, delay, ...rest) => {
  record(name, [], delay ? `a function, ${show(delay)}` : "a function", "");
  if (typeof callback === "function") tasks.push(() => callback(...rest));
  return 1;
};

/** @param {string} name @returns {Place} */
const outermost = (name) => ({ name, salt: 0, depth: 0, open: true });

/** @param {unknown} specifier @returns {unknown} */
function require(specifier) {
  const bare = String(specifier).replace(/^node:/, "");
  if (!modules.has(bare)) modules.set(bare, plan.isNew && !host.knows(bare) ? novelModule : knownModule(bare));
  return modules.get(bare);
}

/** A module that only the new version imports. Its exports may be taken, but not used. */
const novelModule = new Proxy(novel, { get: () => novel });
standIns.set(novelModule, standIns.get(novel));

/** @param {string} bare the specifier without "node:" @returns {object} */
function knownModule(bare) {
  const shape = (suffix) => host.outside(stringify(bare) + suffix) || host.outside(stringify(`node:${bare}`) + suffix);
  const name = bare.replace(/\.[cm]?[jt]sx?$/, "").split("/").pop();
  const sort = shapeOf(shape("")).find((each) => each.kind === "object" || each.kind === "function") ?? null;
  return standIn(outermost(name), sort, (key) => ({ ...outermost(`${name}.${key}`), shape: shape(`.${key}`) }));
}

/** The global object, under any of its names. It has the built-ins, but not those that run text as code. */
const globalObject = new Proxy({}, {
  get(_, key) {
    if (typeof key === "symbol") return undefined;
    return (key !== "eval" && key !== "Function" && key !== "globalThis" && globalThis[key]) || global(key);
  },
  set(_, key, value) {
    record(`${String(key)}=`, [value], show(value, 1), "");
    globals.set(key, value);
    return true;
  },
  has: stop,
});
standIns.set(globalObject, { name: "globalThis", isToken: false });

/** @param {string} name @returns {unknown} */
function global(name) {
  switch (name) {
    case "require": return require;
    case "module": return commonJS;
    case "exports": return commonJS.exports;
    case "setTimeout": case "setImmediate": case "queueMicrotask": return timer(name);
    case "globalThis": case "window": case "self": case "global": return globalObject;
  }
  if (!globals.has(name)) globals.set(name, plan.isNew && !host.knows(name) ? novel : make(host.outside(name), outermost(name)));
  return globals.get(name);
}

/** What React would render: fragments and arrays are flat, neighbouring texts are one, and nothing is left of null or a boolean. */
/** @param {unknown[]} children @param {unknown[]} into @returns {unknown[]} */
function rendered(children, into) {
  for (const child of children) {
    const isText = (value) => typeof value === "string" || typeof value === "number";
    if (Array.isArray(child)) rendered(child, into);
    else if (child instanceof Element && child.type === "") rendered(child.props.children ?? [], into);
    else if (isText(child) && isText(into[into.length - 1])) into[into.length - 1] += String(child);
    else if (child !== undefined && child !== null && child !== "" && typeof child !== "boolean") into.push(isText(child) ? String(child) : child);
  }
  return into;
}

const hooks = {
  tick: host.tick,
  stop,
  count,
  portable,
  require,
  global,
  thrown: intend,
  caught: (error) => ((seen.caught = true), noteFault(error)),
  load: (specifier) => Promise.resolve(require(specifier)),
  expose: (lookUp) => void (binding = lookUp),
  exportDefault: (value) => void (defaultExport = value),
  reach: (licence) => void (seen.reached |= licence),
  small(value) {
    if ((typeof value === "string" || Array.isArray(value)) && value.length > MAX_LENGTH) stop();
    portable(value);
    if (typeof value === "bigint" && (value > MAX_BIGINT || value < -MAX_BIGINT)) stop();
    if (isObject(value) && !standIns.has(value) && value instanceof Error) intend(value);
    return value;
  },
  // `x!` holds for any ordinary input. In the new version it is a claim that may well be wrong.
  present: (value) => (!plan.isNew && (value === undefined || value === null) && stop(), value),
  cast: (value) => ((seen.cast = true), hooks.present(value)),
  examined: (value) => (standIns.get(value)?.isToken && unknowable(), value),
  // The new version may know that a value is a boolean, or null when it is absent, where the old one
  // only tested it. A guess that does not fit what it is compared with shows nothing.
  compare(a, b, operator) {
    const isAbsent = (value) => value === undefined || value === null;
    const unlike = isAbsent(a) || isAbsent(b) ? false : typeof a !== typeof b;
    if (seen.guessed && unlike) stop();
    if (seen.guessed && facts.typeScript && (a === undefined) !== (b === undefined) && !(a || b) && !facts.looseNull) stop();
    return operator(a, b);
  },
  element(tag, props, children) {
    let name = typeof tag === "string" ? tag : standIns.has(tag) ? show(tag) : String(tag?.name ?? "");
    if (typeof tag === "function" && !standIns.has(tag) && plan.isNew && !host.knows(name)) stop();
    if (name.endsWith(".Fragment")) name = "";
    const content = rendered(children.length > 0 ? children : [props.children], []);
    return new Element(name, { ...props, children: content.length > 0 ? content : undefined });
  },
  // A class that extends a stand-in inherits whatever it uses of `this`.
  base(parent, className) {
    if (!standIns.has(parent)) return parent;
    const name = show(parent);
    const Base = class {
      constructor(...args) {
        record(`new ${name}`, args, args.map((arg) => show(arg, 1)).join(", "), "");
      }
    };
    const sort = shapeOf(host.thisOf(className)).find((each) => each.props);
    for (const { key, shape } of sort?.props ?? []) {
      let value;
      Object.defineProperty(Base.prototype, key, {
        configurable: true,
        get: () => (value ??= make(shape, outermost(`this.${key}`))),
        set(next) { Object.defineProperty(this, key, { value: next, writable: true, enumerable: true, configurable: true }); },
      });
    }
    return Base;
  },
};
