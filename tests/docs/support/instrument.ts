// Turns an example into a module that checks the results in its comments, and exports its names.
import ts from 'typescript';

/** The source of an assertion on `value`, if the comment states a result. */
function assertionFor(comment: string) {
  const result = /^(?:(true|false|undefined|-?\d+|'[^']*')|equals (.+))$/.exec(comment);
  if (result) return `$assert.deepEqual(value, ${result[1] ?? result[2]})`;
  const fields = /^\{ ([\w, ]+) \}$/.exec(comment)?.[1].split(', ').sort();
  const present = 'Object.keys(value).filter((name) => value[name] !== undefined).sort()';
  return fields && `$assert.deepEqual(${present}, ${JSON.stringify(fields)})`;
}

/** What a comment after this statement speaks of: the value that is assigned, logged or made. */
function subjectOf(node: ts.Node) {
  if (ts.isVariableStatement(node)) return node.declarationList.declarations.at(-1)!.initializer;
  if (!ts.isExpressionStatement(node)) return undefined;
  const { expression } = node;
  const isLog =
    ts.isCallExpression(expression) && expression.expression.getText() === 'console.log';
  return isLog ? expression.arguments.at(-1) : expression;
}

const namesIn = (name: ts.BindingName): string[] =>
  ts.isIdentifier(name)
    ? [name.text]
    : name.elements.flatMap((it) => (ts.isBindingElement(it) ? namesIn(it.name) : []));

/** For bundlers that have no top-level await, an example's body may be in a `main` that it calls. */
const withoutMain = (code: string) =>
  code.replace(/^async function main\(\) \{\n(.*)\n\}\n+main\(\);$/ms, '$1');

export function instrument(example: string) {
  const code = withoutMain(example);
  const source = ts.createSourceFile('example.js', code, ts.ScriptTarget.Latest, true);
  const insertions: [number, string][] = [];
  const stated: string[] = [];
  const visit = (node: ts.Node) => {
    const subject = subjectOf(node);
    const comment = /^ *\/\/ (.*)/.exec(code.slice(node.end))?.[1];
    const assertion = subject && comment && assertionFor(comment);
    if (assertion) {
      const claim = `${node.getText()} // ${comment}`;
      const check = `${assertion}; $unreached.delete(${JSON.stringify(claim)}); return value;`;
      insertions.push([subject.getStart(), `((value) => { ${check} })(`], [subject.end, ')']);
      stated.push(claim);
    }
    ts.forEachChild(node, visit);
  };
  visit(source);

  const checked = insertions
    .sort(([a], [b]) => b - a)
    .reduce((text, [at, added]) => text.slice(0, at) + added + text.slice(at), code);
  const names = source.statements
    .filter(ts.isVariableStatement)
    .flatMap(({ declarationList }) =>
      declarationList.declarations.flatMap((it) => namesIn(it.name)),
    );
  return [
    `import $assert from 'node:assert/strict'; const $unreached = new Set(${JSON.stringify(stated)});`,
    checked,
    `$assert.deepEqual([...$unreached], [], 'A stated result was never reached');`,
    `export { ${names.join(', ')} };`,
  ].join('\n');
}
