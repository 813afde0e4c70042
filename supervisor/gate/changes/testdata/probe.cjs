// Reads programs as JSON, and prints what each one's probe makes of its exports `m`.
const { inspect } = require("node:util");
const ts = require("../../../../testdata/tools/node_modules/typescript");

const later = () => new Promise((resolve) => setTimeout(resolve, 5));
const React = { Fragment: "", createElement: (type, props, ...children) => ({ type, props, children }) };
const quiet = { log() {}, warn() {}, error() {} };

async function run({ Name, Text, Probe }) {
  const calls = [];
  const recorder = (name) => function (...args) { calls.push([name, ...args]); };
  const lib = { __esModule: true, default: { start: recorder("start") }, app: { get: recorder("get") } };
  for (const name of ["audit", "log", "post", "remove", "save", "useEffect", "Watcher"]) lib[name] = recorder(name);
  const load = (name) => {
    if (name === "./register.js") return calls.push(name);
    return name === "./lib.js" ? lib : require(name);
  };
  const compilerOptions = { module: "commonjs", target: "es2022", jsx: "react" };
  const { outputText } = ts.transpileModule(Text, { fileName: Name, compilerOptions });
  const module = { exports: {} };
  try {
    new Function("module", "exports", "require", "React", "console", outputText)(module, module.exports, load, React, quiet);
  } catch (error) {
    return `does not load: ${error.message}`;
  }
  try {
    const value = await new Function("m", "calls", "later", `return ${Probe}`)(module.exports, calls, later);
    return inspect([value, calls], { depth: 9 });
  } catch (error) {
    return `throws ${error}`;
  }
}

(async () => {
  const seen = [];
  for (const program of JSON.parse(require("node:fs").readFileSync(0, "utf8"))) seen.push(await run(program));
  console.log(JSON.stringify(seen));
})();
