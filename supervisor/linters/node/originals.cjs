// Takes out what plugins have patched into objects that outlast them.
"use strict";

const { isModuleNamespaceObject } = require("node:util").types;

/** @param {unknown} value @returns {value is object} */
const isObject = (value) => Object(value) === value;

/** @typedef {{keys: (string | symbol)[], changeable: [string | symbol, PropertyDescriptor][]}} Original */

/** A look at any of these globals has Node load its HTTP client, which takes a tenth of ESLint's own start. */
const HTTP_GLOBALS = new Set(["FormData", "Headers", "Request", "Response", "MessageEvent", "CloseEvent", "EventSource", "WebSocket"]);

/** @param {object} object @returns {[string | symbol, PropertyDescriptor][]} */
const propertiesOf = (object) =>
  Reflect.ownKeys(object)
    .filter((key) => object !== globalThis || !HTTP_GLOBALS.has(String(key)))
    .map((key) => [key, Reflect.getOwnPropertyDescriptor(object, key) ?? {}]);

/** @param {unknown} object */
const valuesOf = (object) => (isObject(object) && !isModuleNamespaceObject(object) ? propertiesOf(object).map(([, { value }]) => value) : []);

/** Objects, each with the properties that it is to keep. */
class Originals {
  /** @type {Map<object, Original>} */
  objects = new Map();

  /** @param {unknown} object */
  add(object) {
    if (!isObject(object) || this.objects.has(object) || isModuleNamespaceObject(object)) return;
    const changeable = propertiesOf(object).filter(([, { configurable, writable }]) => configurable || writable);
    this.objects.set(object, { keys: Reflect.ownKeys(object), changeable });
  }

  /** Adds what a module exports, down to the methods of its classes. @param {unknown} exports */
  addExports(exports) {
    this.add(exports);
    for (const value of valuesOf(exports)) {
      if (typeof value === "function") this.add(value.prototype);
      if (typeof value === "function" || (isObject(value) && Object.getPrototypeOf(value) === Object.prototype)) this.add(value);
    }
    if (typeof exports === "function") this.add(exports.prototype);
  }

  /** Adds an object with all the objects in it. @param {unknown} data @param {Originals} [others] what they have is left to them */
  addData(data, others) {
    if (typeof data !== "object" || !data || this.objects.has(data) || others?.objects.has(data)) return;
    this.add(data);
    for (const value of valuesOf(data)) this.addData(value, others);
  }

  restore() {
    for (const [object, { keys, changeable }] of this.objects) {
      for (const [key, was] of changeable) {
        const now = Reflect.getOwnPropertyDescriptor(object, key);
        if (!now || !Object.is(now.value, was.value) || now.get !== was.get) Reflect.defineProperty(object, key, was);
      }
      // Every original key is back by now, so equal numbers mean that none was added.
      const now = Reflect.ownKeys(object);
      if (now.length === keys.length) continue;
      for (const key of now) if (!keys.includes(key)) Reflect.deleteProperty(object, key);
    }
  }
}

module.exports = { Originals };
