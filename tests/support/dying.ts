/** Runs one of `PLANS`, or an undo, and kills itself ahead of its Nth rename, removal or chmod. */

import { Machine } from "../../src/inventory/machine.ts";
import { make, PLANS, takeBack } from "./changes.ts";
import { watchedHost } from "./hosts.ts";

const [root, plan, dieAt] = Deno.args;
let calls = 0;
const host = watchedHost((name) => {
  if (/rename|remove|chmod/.test(name) && ++calls === Number(dieAt)) Deno.kill(Deno.pid, "SIGKILL");
});
const machine = await Machine.open(host, `${root}/project`);
await (plan === "undo" ? takeBack(machine) : make(machine, root, PLANS[plan]));
