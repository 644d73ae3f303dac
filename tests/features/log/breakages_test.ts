import assert from "node:assert/strict";
import { breakageIn } from "../../../src/client/protocol/breakages.ts";

const trace = (error) => `Traceback (most recent call last):\n  File "h.py", line 1\n${error}\n`;
const syntax = (line) =>
  `  File "h.py", line 1\n    ${line}\n      ^\nSyntaxError: invalid syntax\n`;
const operands = (types) => trace(`TypeError: unsupported operand type(s) for |: ${types}`);

/** [stderr, the cause, what the hook lacked] */
const ERRORS = [
  [operands("'_GenericAlias' and 'NoneType'"), "old-python"],
  [operands("'str' and 'NoneType'"), "crashed"],
  [trace("TypeError: 'type' object is not subscriptable"), "old-python"],
  [trace("TypeError: 'NoneType' object is not subscriptable"), "crashed"],
  [trace("ImportError: cannot import name 'UTC' from 'datetime' (datetime.py)"), "old-python"],
  [trace("ImportError: cannot import name 'UTC' from 'mine' (mine.py)"), "crashed"],
  [trace("ModuleNotFoundError: No module named 'tomllib'"), "old-python"],
  [syntax("if (a := 1): pass"), "old-python"],
  [syntax("match = a b"), "syntax-error"],
  [trace("ModuleNotFoundError: No module named 'yaml'"), "missing-module", "yaml"],
  ["Error: Cannot find module 'left-pad'", "missing-module", "left-pad"],
  ["Error: Cannot find package '@a/b' imported from /h.mjs", "missing-module", "@a/b"],
  ["Error: Cannot find module './lib'", "missing-file", "./lib"],
  ["Error: Cannot find module '/a/h.js'", "missing-file", "/a/h.js"],
  ["/bin/sh: 1: /a b/h.sh: Permission denied", "not-executable", "/a b/h.sh"],
  ["/usr/bin/env: 'node': No such file or directory", "program-not-found", "node"],
];

Deno.test("breakageIn() tells an old Python and a missing module from their look-alikes", () => {
  for (const [stderr, code, lacking] of ERRORS) {
    const found = breakageIn({ stderr, stdout: "", exitCode: 1 });
    assert.deepEqual([found.code, found.lacking], [code, lacking], stderr);
  }
});

Deno.test("breakageIn() leaves alone a block that passes such an error on", () => {
  const stderr = trace("ModuleNotFoundError: No module named 'yaml'");
  assert.equal(breakageIn({ stderr, stdout: "", exitCode: 2 }), undefined);
});
