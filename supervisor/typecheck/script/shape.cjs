// Says whether an edit of a file can matter to those that import it.
"use strict";

/**
 * @typedef {typeof import("typescript")} TypeScript
 * @typedef {import("typescript").Program} Program
 * @typedef {import("typescript").SourceFile} SourceFile
 */

/**
 * Some declarations without their layout, comments and order. Those of one name keep their order, as overloads must.
 * @param {TypeScript} ts @param {string} text
 */
function outline(ts, text) {
  const { CommaToken, SemicolonToken, BarToken, AmpersandToken, JSDocComment } = ts.SyntaxKind;
  const silent = new Set([CommaToken, SemicolonToken, BarToken, AmpersandToken, JSDocComment]); // the node around them says as much
  const tree = ts.createSourceFile("shape.d.ts", text, ts.ScriptTarget.Latest, true);
  /** @param {import("typescript").Node} node @returns {string} */
  const spell = (node) => {
    if (silent.has(node.kind)) return "";
    if (ts.isParenthesizedTypeNode(node)) return spell(node.type);
    if (ts.isStringLiteral(node)) return JSON.stringify(node.text);
    const isWhole = ts.isToken(node) || ts.isBinaryExpression(node);
    return `(${node.kind} ${isWhole ? JSON.stringify(node.getText(tree)) : node.getChildren(tree).map(spell).join("")})`;
  };
  /** @param {import("typescript").Statement} statement */
  const nameOf = (statement) => {
    const first = /** @type {import("typescript").Declaration} */ (ts.isVariableStatement(statement) ? statement.declarationList.declarations[0] : statement);
    const name = ts.getNameOfDeclaration(first);
    // The overloads of a default export need not share a name, and a module has many.
    return name && ts.isIdentifier(name) && !(ts.getCombinedModifierFlags(first) & ts.ModifierFlags.Default) ? name.text : "";
  };
  const named = tree.statements.map((statement) => ({ name: nameOf(statement), statement }));
  return named.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name)).map(({ statement }) => spell(statement)).join("");
}

/**
 * All that other files can know of a file: its declarations, and the private members that those
 * leave untyped but that brackets can reach. Its whole text, if that is not sure.
 * @param {TypeScript} ts @param {Program} program @param {SourceFile} tree
 */
function shape(ts, program, tree) {
  if (tree.isDeclarationFile) return outline(ts, tree.text);
  if (!/\.[cm]?tsx?$/.test(tree.fileName)) return tree.text;
  let text = "";
  /** @type {import("typescript").WriteFileCallback} */
  const collect = (file, content) => void (text += file.endsWith(".map") ? "" : content);
  // The last argument asks for declarations whatever the options say, as tsc --incremental does.
  const emitted = Reflect.apply(program.emit, program, [tree, collect, undefined, true, undefined, true]);
  if (text === "" || emitted.diagnostics.length > 0) return tree.text;
  text = outline(ts, text);
  const checker = program.getTypeChecker();
  /** @param {import("typescript").Node} node */
  const visit = (node) => {
    if (node.kind === ts.SyntaxKind.PrivateKeyword) {
      const type = checker.typeToString(checker.getTypeAtLocation(node.parent), undefined, ts.TypeFormatFlags.NoTruncation);
      text += `\n${ts.findAncestor(node, ts.isClassLike)?.name?.text} ${type}`;
    }
    ts.forEachChild(node, visit);
  };
  visit(tree);
  return text;
}

module.exports = { shape };
