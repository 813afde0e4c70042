// The values that a program is given, and the trace of what it does with them.
// All stays within the assumptions of docs/proof.md.
import { types } from "node:util";

// Source text, stack traces and the wording of the engine's errors are not behaviour.
Function.prototype.toString = () => "function";
Error.prototype.toString = function () { return this.name; };
Error.stackTraceLimit = 0;

const NUMBERS = [0, -0, 1, 1, 2, -1, 0.5, -1.5, NaN, 2 ** 32 + 1, Infinity];
const STRINGS = ["", "", "a", "1", "0", "aa", " a", "\n", "😀", "ba-", "0x10", "1a"];
const SYMBOL = Symbol("a");
const GLOBALS = new Set([...Object.keys(globalThis), "React"]);
const MAX_CALLS = 40; // for each input, after which the functions that it is given only return

// As with a moment or a decimal, "" + money and `${money}` differ.
class Money {
  valueOf() { return 5; }
  toString() { return "5 euros"; }
}

let current;
// An element is a plain object. Texts that stand side by side in it show as one.
function createElement(type, props, ...children) {
  const element = { type, ...props };
  for (let i = 0, slot = 0; i < children.length; i++) {
    if (typeof children[i] === "string" && typeof children[i - 1] === "string") element[slot] += children[i];
    else element[++slot] = children[i];
  }
  return element;
}
globalThis.React = { Fragment: "fragment", createElement };
Reflect.metadata = (key, value) => () => current.log("metadata", key, value);

export class World {
  lines = [];
  identities = new Map();
  callbacks = [];
  calls = 0;
  depth = 0;

  // In a watchful world, reading a property or converting an object runs code, and each turn of the microtask queue is counted.
  constructor(seed, typed, watchful) {
    this.watchful = watchful;
    this.seed = this.state = seed;
    this.typed = typed;
    this.shared = this.objects();
    current = this;
  }

  random(limit) {
    this.state = (this.state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) % limit;
  }

  pick(list) { return list[this.random(list.length)]; }
  list(item) { return Array.from({ length: this.random(4) }, item); }

  primitive() {
    return this.pick(this.pick([NUMBERS, NUMBERS, STRINGS, [null, undefined], [true, false, 0, 1, "1"]]));
  }

  any() {
    if (this.random(3) > 0) return this.primitive();
    const { o, p, xs } = this.shared;
    return this.pick([o, o, p, xs, xs, { x: this.primitive() }, [this.primitive()], 1n, this.watchful ? SYMBOL : 0n, new Money(), new Set([1]), Uint8Array.of(1, 2)]);
  }

  objects() {
    const object = (name) => {
      const made = Object.create({ run: this.opaque(name + ".run") });
      for (const key of ["x", "y", "next"]) if (this.random(4) > 0) made[key] = this.primitive();
      if (this.watchful) this.watch(made, name, this.pick(["x", "y", "next"]));
      return made;
    };
    const o = object("o");
    return { o, p: this.random(3) === 0 ? o : object("p"), xs: this.list(() => this.primitive()) };
  }

  watch(object, name, key) {
    let value = object[key];
    const get = () => (this.act(`get ${name}.${key}`, undefined, []), value);
    const set = (next) => this.log(`set ${name}.${key}`, (value = next));
    Object.defineProperty(object, key, { get, set, enumerable: true, configurable: true });
    Object.getPrototypeOf(object)[Symbol.toPrimitive] = (hint) => (this.act(`convert ${name}`, undefined, [hint]), this.primitive());
  }

  // argument makes the value for a parameter. Without types, any of them may get a primitive of another kind.
  argument(name) {
    const world = this;
    const loose = (value) => (this.typed || this.random(4) > 0 ? value : this.primitive());
    switch (name) {
      case "o": case "p": case "xs": return this.shared[name];
      case "f": case "g": return this.opaque(name);
      case "n": case "m": return loose(this.pick(NUMBERS));
      case "s": case "t": return loose(this.pick(STRINGS));
      case "flag": return loose(this.random(2) === 0);
      case "maybe": return this.pick([null, undefined, "", "a"]);
      case "either": return this.pick([1, "1", "a", 0]);
      case "opt": return loose(this.pick([undefined, { x: 0 }, { x: 1, next: { x: 2 } }]));
      case "words": return this.list(() => this.pick(STRINGS));
      case "numbers": return this.list(() => this.pick([NaN, 0, 1]));
      case "bytes": return Uint8Array.of(1, 2);
      case "more": return () => (this.log("more"), this.calls++ < MAX_CALLS && this.random(4) > 0);
      case "later": return async (value) => {
        this.log("start", value);
        for (let ticks = 8 + this.random(8); ticks > 0; ticks--) await null;
        this.act("settle", undefined, [value]);
        return value;
      };
      case "items": return function* () {
        try {
          for (const item of [1, 2, 3]) world.log("resumed", yield item);
        } finally {
          world.log("closed");
        }
      };
      case "Box": return class Box {
        constructor(...values) { world.log("new Box", ...values); }
        run() { world.log("Box.run", this); }
      };
      default: return this.any();
    }
  }

  opaque(name) {
    const world = this;
    return function (...values) { return world.act(name, this, values); };
  }

  // act is what unknown code does: it looks at all that it can reach, changes it, calls back, and may throw.
  act(name, receiver, values) {
    const { o, p, xs } = this.shared;
    this.log(name, receiver, values, o, p, xs);
    if (this.calls++ >= MAX_CALLS) return undefined;
    for (const value of values) {
      const reachable = value?.constructor === Object ? Object.values(Object.getOwnPropertyDescriptors(value)).map((own) => own.value) : [value];
      this.callbacks.push(...reachable.filter((each) => typeof each === "function"));
    }
    if (this.depth < 1) for (const callback of this.callbacks.slice(-2)) if (this.random(3) > 0) this.call("back", callback, this.list(() => this.any()));
    switch (this.random(14)) {
      case 0: case 1: Reflect.set(o, "x", this.primitive()); break;
      case 2: Reflect.set(p, this.pick(["x", "y", "next"]), this.any()); break;
      case 3: if (xs.length < 5) xs.push(this.primitive()); break;
      case 4: xs.shift(); break;
      case 5: Object.getPrototypeOf(o).run = this.opaque("another run"); break;
      case 6: if (values[0]?.constructor === Object) Reflect.set(values[0], "x", 8); break;
      case 7: throw this.pick([new Error(name), new Error(name), undefined]);
    }
    return this.any();
  }

  call(name, callee, values) {
    this.depth++;
    try {
      const result = callee.apply(this.pick([undefined, this.shared.p]), values);
      this.log(name, "returns", result);
      if (types.isPromise(result)) result.then((value) => this.log(name, "resolves", value), (error) => this.log(name, "rejects", error));
      if (result?.[Symbol.asyncIterator]) for (const _ of [1, 2]) result.next().then((step) => this.log("step", step), () => this.log("step rejects"));
      else if (types.isGeneratorObject(result)) this.drain(result);
    } catch (error) {
      this.log(name, "throws", error);
    }
    this.depth--;
  }

  drain(generator) {
    this.depth--;
    try {
      for (let steps = 0, done = false; steps < 8 && !done; steps++) {
        const step = generator[this.pick(["next", "next", "next", "next", "next", "return", "throw"])](this.primitive());
        this.log("step", step.value, (done = step.done));
        Reflect.set(this.shared.o, "x", this.primitive());
      }
    } finally {
      this.depth++;
    }
  }

  async exercise(name, callee, parameters, input) {
    this.state = this.seed * 31 + input * 1000003;
    this.calls = 0;
    this.callbacks = [];
    this.shared = this.objects();
    const values = parameters.map((parameter) => this.argument(parameter));
    this.log("call " + name, Object.fromEntries(parameters.map((parameter, i) => [parameter, values[i]])));
    this.turn = 0;
    if (this.watchful) (async () => { while (this.turn < 100) (await null, this.turn++); })();
    this.depth = -1;
    this.call(name, callee, values);
    this.depth = 0;
    this.log("has returned");
    await new Promise(setImmediate);
    for (const callback of this.callbacks.slice(0, 4)) this.call("late", callback, []);
    await new Promise(setImmediate);
    this.log("leaves", values);
  }

  end() {
    for (const name of Object.keys(globalThis).filter((key) => !GLOBALS.has(key))) {
      this.log("global", globalThis[name]);
      delete globalThis[name];
    }
    return this.lines;
  }

  log(what, ...values) {
    if (this.lines.length < 2000) this.lines.push(what + (this.turn ? ` in turn ${this.turn} ` : " ") + values.map((value) => this.show(value, 3)).join(" "));
  }

  // show writes a value out. An object has a number, which tells it from an equal one.
  show(value, depth) {
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value === "bigint") return value + "n";
    if (Object(value) !== value && typeof value !== "symbol") return Object.is(value, -0) ? "-0" : String(value);
    if (value === globalThis) return "globalThis";
    if (!this.identities.has(value)) this.identities.set(value, this.identities.size);
    const id = "#" + this.identities.get(value);
    if (typeof value === "symbol") return `${id} ${String(value)}`;
    if (typeof value === "function") return `${id} function ${value.name}/${value.length}`;
    if (types.isNativeError(value)) return `${id} ${value.name} ${value.name === "Error" ? value.message : ""} ${"cause" in value ? "with a cause" : ""}`;
    if (types.isRegExp(value) || types.isBoxedPrimitive(value)) return `${id} ${String(value)}`;
    if (depth === 0 || types.isPromise(value)) return id;
    let text = `${id} ${Object.getPrototypeOf(value)?.constructor?.name ?? ""}{`;
    for (const key of Object.keys(value)) {
      const own = Object.getOwnPropertyDescriptor(value, key);
      text += `${key}: ${"value" in own ? this.show(own.value, depth - 1) : "an accessor"}, `;
    }
    return text + (Array.isArray(value) && value.raw ? JSON.stringify(value.raw) : "") + ("run" in value ? "run}" : "}");
  }
}
