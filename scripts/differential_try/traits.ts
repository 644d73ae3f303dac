/** What varies from one generated case to the next, and how often. */

import * as fc from "fast-check";

function weighted<Name extends string>(weights: Record<Name, number>): fc.Arbitrary<Name> {
  const names = Object.keys(weights) as Name[];
  return fc.constantFrom(...names.flatMap((name) => Array<Name>(weights[name]).fill(name)));
}

const HOOK = fc.record({
  source: weighted({ user: 2, project: 2, local: 2, managed: 3, plugin: 2 }),
  manner: weighted({
    usual: 78,
    blocksOnFailure: 14,
    async: 2,
    printsAsync: 2,
    asyncRewake: 1,
    holdsOutput: 3,
  }),
  ending: weighted({ exit0: 60, exit2: 22, exit1: 11, exit127: 3, signal: 3, timeout: 1 }),
  stderr: weighted({ none: 5, text: 12, missingFile: 2, long: 1 }),
  stdout: weighted({
    none: 10,
    text: 7,
    longText: 1,
    json: 64,
    pretty: 8,
    afterText: 2,
    twice: 2,
    cut: 2,
    unparsable: 2,
    inList: 1,
  }),
  decision: weighted({ none: 36, block: 9, bareBlock: 2, approve: 2, deny: 1 }),
  continue: weighted({ none: 35, true: 2, false: 3 }),
  extra: weighted({ none: 28, message: 5, suppress: 2, unknown: 2, misplaced: 2, null: 1 }),
  eventName: weighted({ own: 45, another: 4, none: 1 }),
  context: weighted({ none: 20, text: 17, long: 1, empty: 1, number: 1 }),
  answer: weighted({ none: 7, allow: 6, deny: 3, bareDeny: 1, ask: 3, halt: 1 }),
  change: weighted({ none: 11, whole: 6, extraKey: 1, partial: 1, empty: 1 }),
});

const OCCURRENCE = fc.record({
  event: weighted({
    PreToolUse: 30,
    PermissionRequest: 14,
    PostToolUse: 15,
    PostToolUseFailure: 5,
    PostToolBatch: 5,
    UserPromptSubmit: 8,
    UserPromptExpansion: 3,
    Stop: 8,
    SubagentStart: 2,
    SubagentStop: 4,
    SessionStart: 3,
    PreCompact: 2,
    SessionEnd: 1,
  }),
  tool: weighted({ Bash: 4, Write: 2, Edit: 2, Read: 1, mcp__notes__add: 1 }),
  rule: weighted({ none: 16, denyCall: 1, askCall: 1, denyRewrite: 1, askRewrite: 1 }),
  hooks: fc.array(HOOK, { minLength: 1, maxLength: 4 }),
});

type ValueOf<Arbitrary> = Arbitrary extends fc.Arbitrary<infer Value> ? Value : never;
export type HookTraits = ValueOf<typeof HOOK>;
export type Traits = ValueOf<typeof OCCURRENCE>;

/** A larger count with the same seed starts with the same cases. */
export async function sampleTraits(seed: number, count: number): Promise<Traits[]> {
  return await fc.sample(fc.noBias(OCCURRENCE), { seed, numRuns: count });
}
