import { denoHost, withEnvironment } from "../../src/host/deno_host.ts";
import { Machine } from "../../src/inventory/machine.ts";
import { perform } from "../../src/change/operation.ts";
import { startSession } from "../../src/features/session_hook.ts";
import { unsynced } from "./hosts.ts";

const ROOT = "/machine";

const ENV = {
  HOME: `${ROOT}/home`,
  HOOKWARDEN_MANAGED_DIR: `${ROOT}/managed`,
  PATH: `${ROOT}/bin`,
};

/** Shows a sandbox as `/machine` on a fixed day, since stored files hold paths and expire. */
export function pinned(box) {
  const real = (arg) => typeof arg === "string" ? box.root + arg.replace(/^\/machine/, "") : arg;
  const files = Object.fromEntries(
    Object.entries(unsynced().files).map((
      [name, call],
    ) => [name, (...args) => call(...args.map(real))]),
  );
  files.realPath = (path) => (denoHost.files.stat(real(path)), path);
  const host = withEnvironment({ ...denoHost, files, now: () => Date.UTC(2027, 0, 2) }, ENV);
  const open = () => Machine.open(host, `${ROOT}/project`);
  return {
    write(name, content) {
      const text = typeof content === "string" ? content : JSON.stringify(content, null, 2);
      box.write(name, text.replaceAll("@ROOT@", ROOT));
    },
    call: async (operation, request = {}) => perform(await open(), operation, request),
    start: async () => (await startSession(await open(), {})).notices,
  };
}
