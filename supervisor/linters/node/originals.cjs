// Takes out what plugins have patched into objects that outlast them.
"use strict";

const { isModuleNamespaceObject } = require("node:util").types;

/** @param {unknown} value @returns {value is object} */
const isObject = (value) => Object(value) === value;

/** Objects, each with the properties that it is to keep. */
class Originals {
  /** @type {Map<object, Map<string | symbol, PropertyDescriptor>>} */
  objects = new Map();

  /** @param {unknown} object */
  add(object) {
    if (!isObject(object) || this.objects.has(object) || isModuleNamespaceObject(object)) return;
    this.objects.set(object, new Map(Reflect.ownKeys(object).map((key) => [key, Reflect.getOwnPropertyDescriptor(object, key) ?? {}])));
  }

  /** Adds what a module exports, down to the methods of its classes. @param {unknown} exports */
  addExports(exports) {
    this.add(exports);
    for (const { value } of (isObject(exports) && this.objects.get(exports)?.values()) || []) {
      if (typeof value === "function") this.add(value.prototype);
      if (typeof value === "function" || (isObject(value) && Object.getPrototypeOf(value) === Object.prototype)) this.add(value);
    }
    if (typeof exports === "function") this.add(exports.prototype);
  }

  /** Adds an object with all the objects in it. @param {unknown} data */
  addData(data) {
    if (typeof data !== "object" || !data || this.objects.has(data)) return;
    this.add(data);
    for (const { value } of this.objects.get(data)?.values() ?? []) this.addData(value);
  }

  restore() {
    for (const [object, properties] of this.objects) {
      for (const key of Reflect.ownKeys(object)) if (!properties.has(key)) Reflect.deleteProperty(object, key);
      for (const [key, was] of properties) {
        const now = Reflect.getOwnPropertyDescriptor(object, key);
        if (!now || !Object.is(now.value, was.value) || now.get !== was.get) Reflect.defineProperty(object, key, was);
      }
    }
  }
}

module.exports = { Originals };
