import { once } from "../host/cached.ts";
import { attempt } from "../host/errors.ts";
import { statOf } from "../host/files.ts";
import type { FileInfo, Host } from "../host/host.ts";

/** A table of Linux's. Other systems have none, and Deno may refuse to read it. */
function processTable(host: Host, name: string): string | undefined {
  if (host.platform !== "linux") return undefined;
  return attempt(() => new TextDecoder().decode(host.files.read(`/proc/self/${name}`)));
}

function isInGroup(host: Host, gid: number | null): boolean | undefined {
  if (gid === null) return undefined;
  if (gid === host.gid()) return true;
  const groups = once(
    host,
    "groups",
    () => processTable(host, "status")?.match(/^Groups:(.*)$/m)?.[1]?.split(/\s/),
  );
  return groups?.includes(String(gid));
}

/** Whether a file's mode lets this user execute it. Undefined when that cannot be told. */
export function mayExecute(host: Host, { mode, uid, gid }: FileInfo): boolean | undefined {
  if (host.platform === "windows") return true;
  if (mode === null) return undefined;
  const [owner, group, other] = [0o100, 0o010, 0o001].map((bit) => (mode & bit) !== 0);
  if (owner === group && group === other) return owner;
  const me = host.uid();
  if (me === 0) return true;
  if (me === null || uid === null) return undefined;
  if (me === uid) return owner;
  if (group === other) return other;
  const isMember = isInGroup(host, gid);
  if (isMember === undefined) return undefined;
  return isMember ? group : other;
}

interface Mount {
  id: string;
  parent: string;
  /** Ends in a slash. */
  point: string;
  isNoexec: boolean;
}

function mountsOf(host: Host): Mount[] {
  return (processTable(host, "mountinfo") ?? "").split("\n").flatMap((line) => {
    const [id, parent, , , escaped, options] = line.split(" ");
    if (!id || !parent || !escaped || !options) return [];
    const point = escaped
      .replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(parseInt(octal, 8)))
      .replace(/\/?$/, "/");
    return [{ id, parent, point, isNoexec: options.split(",").includes("noexec") }];
  }).sort((a, b) => a.point.length - b.point.length);
}

/** Goes down from the root as the kernel does, since a mount hides older ones below its point. */
function mountHolding(mounts: readonly Mount[], realPath: string): Mount | undefined {
  const above = mounts.filter(({ point }) => `${realPath}/`.startsWith(point));
  const childOf = (mount: Mount) => above.find((one) => one !== mount && one.parent === mount.id);
  let mount = above.find((one) => !above.some((other) => other !== one && other.id === one.parent));
  for (let next = mount; next; next = childOf(next)) mount = next;
  return mount;
}

/** Whether a file's mount forbids executing it. Undefined when that cannot be told. */
export function isOnNoexecMount(host: Host, path: string, { dev }: FileInfo): boolean | undefined {
  if (host.platform === "windows") return false;
  const mounts = once(host, "mounts", () => mountsOf(host));
  const realPath = mounts.length > 0 && attempt(() => host.files.realPath(path));
  const mount = realPath && mountHolding(mounts, realPath);
  if (mount) return mount.isNoexec;
  // With no table to ask, only a device that programs are known to run from is trusted.
  const isProven = [host.binary(), "/bin/sh"].some((one) => one && statOf(host, one)?.dev === dev);
  return isProven ? false : undefined;
}
