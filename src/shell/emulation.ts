import { once } from "../host/cached.ts";
import { attempt } from "../host/errors.ts";
import { isMissing } from "../host/files.ts";
import type { Host } from "../host/host.ts";
import type { Build } from "./binaries.ts";

const ROSETTA = "/Library/Apple/usr/libexec/oah/libRosettaRuntime";

const THIRTY_TWO_BIT: Readonly<Record<string, string>> = { x86_64: "x86", aarch64: "arm" };

function hasHandler(host: Host, name: RegExp): boolean {
  return once(
    host,
    "binary handlers",
    () => attempt(() => [...host.files.list("/proc/sys/fs/binfmt_misc")]) ?? [],
  ).some((handler) => name.test(handler.name));
}

export function isNative({ platform, arch }: Host, build: Build): boolean {
  const isWow64 = platform === "windows" && arch === "x86_64" && build.arch === "x86";
  return build.platform === platform && (build.arch === arch || isWow64);
}

/** Whether this machine shows a way to run a build that is not its own, which may or may not work. */
export function mayEmulate(host: Host, { platform, arch }: Build): boolean {
  if (host.platform === "linux" && platform === "windows") {
    return !!host.env("WSL_DISTRO_NAME") || hasHandler(host, /wsl|wine|cli/i);
  }
  if (platform !== host.platform) return false;
  if (platform === "linux") {
    return arch === THIRTY_TWO_BIT[host.arch] || hasHandler(host, /qemu|rosetta|fex|box/i);
  }
  if (!arch) return false;
  // hookwarden may be the emulated one, so `host.arch` need not be the processor's.
  return platform === "darwin"
    ? !isMissing(host, ROSETTA)
    : host.arch === "aarch64" || /^ARM/.test(host.env("PROCESSOR_IDENTIFIER") ?? "");
}
