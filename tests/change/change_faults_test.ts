import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { undoableRecords } from "../../src/features/undo/changes.ts";
import {
  FIRST,
  make,
  NEW,
  NOTES,
  PLANS,
  SECOND,
  stateOf,
  takeBack,
  TREE,
} from "../support/changes.ts";
import { dyingHost, systemError, unsynced, watchedHost } from "../support/hosts.ts";
import { posixTest, sandbox, STATE } from "../support/sandbox.ts";

const open = (box) => box.machine(unsynced());

async function undoAll(box) {
  for (const { id } of await undoableRecords((await open(box)).session)) {
    await takeBack(await open(box), id);
  }
}

/**
 * Runs a plan, or its undo, with a mishap at step 1, 2 and so on until `attempt` says that it got
 * through untouched. Each file is whole, a success is true, and undo brings back the start.
 */
async function sweep(plan, isUndo, attempt) {
  using box = sandbox(TREE);
  const start = stateOf(box.root);
  await make(await open(box), box.root, plan);
  const changed = stateOf(box.root);
  assert.notDeepEqual(changed, start);
  await undoAll(box);
  const act = (machine) => isUndo ? takeBack(machine) : make(machine, box.root, plan);
  let step = 0;
  for (let wasHit = true; wasHit;) {
    box.remove(STATE);
    if (isUndo) await make(await open(box), box.root, plan);
    const outcome = await attempt(box, ++step, act);
    wasHit = outcome.wasHit;
    const left = stateOf(box.root);
    left.forEach((one, at) => assert.ok(one === start[at] || one === changed[at], `step ${step}`));
    if (outcome.isClaimed || !wasHit) {
      assert.deepEqual(left, isUndo ? start : changed, `step ${step} claimed success`);
    }
    await undoAll(box);
    assert.deepEqual(stateOf(box.root), start, `step ${step} could not be undone`);
    box.write(`${STATE}/lock`, "");
  }
  assert.ok(step > 1);
}

const succeeds = (work) => work.then(() => true, () => false);

async function failingOnce(box, step, act) {
  let calls = -Infinity;
  const machine = await box.machine(watchedHost(() => {
    if (++calls === step) throw systemError("EIO");
  }));
  calls = 0;
  return { isClaimed: await succeeds(act(machine)), wasHit: calls >= step };
}

async function dying(box, step, act) {
  const { host, hasDied } = dyingHost(step);
  return { isClaimed: await succeeds(act(await box.machine(host))), wasHit: hasDied() };
}

const DYING = fileURLToPath(new URL("../support/dying.ts", import.meta.url));

const killed = (name) => async (box, step) => {
  const { signal, success } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", "--no-check", DYING, box.root, name, String(step)],
    env: { ...box.options.env, DENO_DIR: denoDir },
    clearEnv: true,
  }).output();
  assert.ok(success || signal === "SIGKILL");
  return { isClaimed: success, wasHit: !success };
};

const { denoDir } = JSON.parse(new TextDecoder().decode(
  new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout,
));

/** Another program edits every file ahead of one write, and its edit must outlive the undo too. */
async function race(plan, isUndo) {
  for (let step = 1, wasHit = true; wasHit; step++) {
    using box = sandbox(TREE);
    const start = [FIRST, SECOND].map((name) => ({ ...box.value(name), outside: 1 }));
    const edit = () => {
      for (const name of [FIRST, SECOND]) box.write(name, { ...box.value(name), outside: 1 });
      box.write(NEW, { ...box.exists(NEW) && box.value(NEW), outside: 1 });
      box.write(NOTES, `${box.text(NOTES)}outside\n`);
    };
    let calls = 0;
    const racing = await box.machine(watchedHost((name) => {
      if (/lock|create/.test(name) && ++calls === step) edit();
    }));
    const change = await make(isUndo ? await open(box) : racing, box.root, plan);
    await takeBack(isUndo ? racing : await open(box), change);
    wasHit = calls >= step;
    if (!wasHit) edit();
    assert.deepEqual(
      [box.value(FIRST), box.value(SECOND), box.value(NEW), box.text(NOTES), stateOf(box.root)[4]],
      [...start, { outside: 1 }, "{ not, json\noutside\n", false],
    );
    assert.deepEqual(await undoableRecords((await open(box)).session), []);
  }
}

for (const isUndo of [false, true]) {
  const title = (name) => isUndo ? `undo of "${name}"` : `"${name}"`;
  for (const [name, plan] of Object.entries(PLANS)) {
    Deno.test(`${title(name)} survives the failure of any call`, () =>
      sweep(plan, isUndo, failingOnce));
    Deno.test(`${title(name)} survives an end at any write`, () => sweep(plan, isUndo, dying));
    Deno.test(`${title(name)} keeps another program's edit`, () => race(plan, isUndo));
  }
  const name = "change several files";
  posixTest(
    `${title(name)} survives SIGKILL`,
    () => sweep(PLANS[name], isUndo, killed(isUndo ? "undo" : name)),
  );
}
