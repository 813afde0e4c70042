// One run: load the module, make some calls, and report each step to the host.

/** Values that have left the code since the last look: arguments of stand-ins, and results. @type {{root: string, value: unknown}[]} */
let handedOut = [];

/**
 * @typedef {object} Entry a function that can be called
 * @property {Function} fn
 * @property {number} id its number in the old version, or -1
 * @property {object} [owner] the object that has it as `name`
 * @property {string} [name]
 * @property {string} [access] "get" or "set" for an accessor
 * @property {string} [maker] the key of the class whose instances have it
 *
 * @typedef {{root: string, key: string, id: number, salt: number, makes: boolean}} Move
 */

/** @type {Map<string, Entry>} */
const entries = new Map();

/** @param {Function} fn @returns {number} */
const idOf = (fn) => Number(/\/\*@(\d+)\*\//.exec(sourceOf(fn).slice(0, 200))?.[1] ?? -1);

/** Lists the functions within a value, and returns their keys. */
/** @param {unknown} value @param {string} key @param {Partial<Entry>} [place] @param {number} [depth] @param {string[]} [found] @returns {string[]} */
function collect(value, key, place = {}, depth = 0, found = []) {
  if (!isObject(value) || standIns.has(value) || depth > 5 || value === require) return found;
  const isFunction = typeof value === "function";
  if (isFunction) {
    entries.set(key, { fn: value, id: idOf(value), ...place });
    found.push(key);
    if (place.maker) return found;
    if (isObject(ownValue(value, "prototype"))) members(value.prototype, `${key}.prototype`, { maker: key }, depth, found);
  }
  members(value, key, {}, isFunction ? depth + 1 : depth, found);
  return found;
}

/** @param {object} owner @param {string} key @param {Partial<Entry>} place @param {number} depth @param {string[]} found */
function members(owner, key, place, depth, found) {
  if (ArrayBuffer.isView(owner)) return;
  host.tick();
  for (const name of getOwnPropertyNames(owner).slice(0, 200)) {
    if (name === "constructor" || name === "prototype") continue;
    const property = getOwnPropertyDescriptor(owner, name);
    const isBare = Array.isArray(owner) || owner === commonJS || /^on[A-Z]/.test(name);
    collect(property.value, `${key}.${name}`, isBare ? {} : { ...place, owner, name }, depth + 1, found);
    for (const access of ["get", "set"]) collect(property[access], `${key}.${access} ${name}`, { ...place, owner, name, access }, depth + 1, found);
  }
}

/** Runs a function until nothing is left to wait for, and returns the step. Promise jobs run at each yield. */
/** @param {() => unknown} action @returns {Generator<void, object>} */
function* observe(action) {
  current = { calls: [], given: [], answers: new Map(), counts: new Map() };
  const step = { outcome: "hangs", value: "", result: undefined };
  const end = (outcome) => (result) => Object.assign(step, { outcome, result, pending });
  try {
    const result = action();
    step.async = !standIns.has(result) && result instanceof Promise;
    if (step.async) result.then(end("returns"), end("throws"));
    else end("returns")(result);
  } catch (error) {
    end("throws")(error);
  }
  yield;
  while (tasks.length > 0) {
    host.tick();
    (plan.seed % 2 ? tasks.pop() : tasks.shift())();
    yield;
  }
  if (!standIns.has(step.result) && step.result?.[Symbol.toStringTag] === "Generator") {
    const items = [];
    for (const item of step.result) if (items.push(item) === 8) break;
    step.value = `a generator of ${show(items)}`;
  } else if (step.outcome !== "hangs") {
    step.value = show(step.result);
  }
  step.opaque = standIns.has(step.result) && step.value.endsWith(")");
  return step;
}

/** @param {object} step @param {object} more */
function report(step, more) {
  host.report(stringify({ ...step, result: undefined, ...more, ...seen, calls: current.calls, given: current.given }));
}

/** The instance that the run has made. @type {object | undefined} */
let instance;
let moves = 0;

/** Makes a call, and returns the keys of the functions that it handed out, or null if it threw. */
/** @param {Move} move @returns {Generator<void, string[] | null>} */
function* play(move) {
  const entry = entries.get(move.key);
  if (!entry) return stop();
  const signature = move.id < 0 ? { params: [], names: [] } : ((host.signatures ??= [])[move.id] ??= parse(host.signature(move.id)));
  const place = (name) => ({ name, salt: move.salt, depth: 0, open: false });
  const args = signature.params.map((shape, i) => make(shape, place(signature.names[i])));
  const rest = signature.rest ? args.pop() : [];
  args.push(...(Array.isArray(rest) ? rest : []));
  const isMaker = signature.new || move.makes;
  const owner = entry.maker ? instance : (entry.owner ?? (signature.this && !isMaker ? make(signature.this, place("this")) : undefined));
  const input = args.map((arg) => show(arg)).join(", ");

  handedOut = [];
  const step = yield* observe(() => {
    if (isMaker) return new entry.fn(...args);
    if (entry.access) return entry.access === "get" ? owner[entry.name] : void (owner[entry.name] = args[0]);
    return entry.fn.apply(owner, args);
  });
  if (isMaker && step.outcome === "returns") [instance, step.value] = [step.result, "an instance"];
  if (step.result === instance && instance) step.value = "an instance";
  const state = {};
  args.forEach((arg, i) => isObject(arg) && (state[signature.names[i] ?? `argument ${i + 1}`] = show(arg)));
  const self = isMaker ? instance : owner;
  if (isObject(self) && !standIns.has(self)) {
    for (const name of keys(self)) if (ownValue(self, name) !== undefined && typeof ownValue(self, name) !== "function") state[`this.${name}`] = show(ownValue(self, name), 1);
  }
  if (isObject(step.result) && !standIns.has(step.result) && typeof step.result !== "function" && !isMaker) {
    const fields = isObject(self) && !standIns.has(self) ? keys(self).map((name) => ownValue(self, name)) : [];
    state["the result"] = [...args, ...fields].includes(step.result) ? "the object itself" : "a new object";
  }
  moves++;
  const given = handedOut.flatMap(({ root, value }) => collect(value, `${moves} ${root}`));
  report(step, { move, input, state, handsOut: !plan.isNew && given.length > 0 });
  if (step.outcome === "throws" || seen.fault) return null;
  return [...collect(step.result, `${moves} result`), ...given];
}

/** @param {string} key @returns {boolean} */
const isWanted = (key) => host.wanted(entries.get(key).id) && host.usable(entries.get(key).id);

/** Calls a function, and then the changed functions that it hands out. It reports whether none threw. */
/** @param {string} root @param {string} key @param {number} salt @param {number} [depth] @returns {Generator<void, boolean>} */
function* explore(root, key, salt, depth = 0) {
  const { id } = entries.get(key);
  const makes = [...entries.values()].some((entry) => entry.maker === key);
  const found = yield* play({ root, key, id, salt, makes });
  if (!found) return false;
  const wanted = depth < 2 ? found.filter((each) => !entries.get(each).maker && isWanted(each)) : [];
  for (let turn = 0; turn < Math.min(3, wanted.length * 2); turn++) {
    if (!(yield* explore("", chooser("callback", moves)(wanted), salt + turn, depth + 1))) return false;
  }
  return true;
}

/** Chooses the calls. A method gets an instance that other methods have worked on, and all is done twice, to show state. */
/** @param {{root: string, key: string}} target @returns {Generator<void>} */
function* choose({ root, key }) {
  const entry = entries.get(key);
  if (!entry) return;
  const script = [key, key];
  if (entry.maker) {
    const methods = [...entries.keys()].filter((each) => entries.get(each).maker === entry.maker && host.usable(entries.get(each).id));
    const any = chooser("method");
    script.unshift(entry.maker, ...Array.from({ length: plan.seed % 3 }, () => any(methods)));
    script.push(...(plan.seed % 2 ? [entry.maker, key] : [any(methods)]));
  }
  for (const [i, each] of script.entries()) {
    if (!(yield* explore(root, each, plan.seed % 2 ? 0 : i))) return;
  }
}

/** @param {string} root @param {{root: string, value: unknown}[]} loaded @returns {unknown} */
function rootValue(root, loaded) {
  if (root === "module") return commonJS;
  if (root === "default") return defaultExport;
  return root.includes("(") ? loaded.find((each) => each.root === root)?.value : binding(root);
}

/** @param {(hooks: object) => Promise<void>} module @returns {Generator<void>} */
function* main(module) {
  const step = yield* observe(() => module.call(undefined, hooks));
  const loaded = handedOut;
  Object.assign(step, { async: false, value: step.outcome === "throws" ? step.value : "" });
  const state = {};
  const targets = [];
  if (plan.survey && step.outcome === "returns") {
    for (const name of parse(host.exported(plan.isNew))) state[name] = show(binding(name));
    Object.assign(state, { "module.exports": show(commonJS.exports), "the default export": show(defaultExport) });
    for (const root of plan.isNew ? [] : ["module", "default", ...facts.roots, ...loaded.map((each) => each.root)]) {
      for (const key of collect(rootValue(root, loaded), root).filter(isWanted)) {
        const { id } = entries.get(key);
        if (!targets.some((each) => each.id === id)) targets.push({ root, key, id });
      }
    }
  }
  report(step, { state, targets });
  if (plan.survey || step.outcome !== "returns") return;
  seen.loading = false;
  collect(rootValue(plan.target.root, loaded), plan.target.root);
  if (!plan.isNew) return yield* choose(plan.target);
  for (const move of plan.script) yield* play(move);
}

/** @param {(hooks: object) => Promise<void>} module @returns {() => boolean} resumes the run, and reports whether there is more */
function start(module) {
  const run = main(module);
  return () => !run.next().done;
}
