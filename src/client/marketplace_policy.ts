import { attempt } from "../host/errors.ts";
import { asList, asObject, asText, type JsonObject } from "../text/json.ts";
import { isCheapPattern } from "./patterns.ts";
import { lastSetting, type Layer } from "./restrictions.ts";

/** One spelling for a source, so that a GitHub repository equals its git URL. */
function address(source: JsonObject): string {
  if (source.source === "github") return `github.com/${asText(source.repo)?.toLowerCase()}`;
  const url = asText(source.url)?.replace(/^(\w+:\/\/)?(git@)?|\.git$/g, "").replace(":", "/");
  return url?.toLowerCase() ?? asText(source.path ?? source.package ?? source.source) ?? "";
}

export function isLocal({ source }: JsonObject): boolean {
  return source === "directory" || source === "file";
}

function fitsPattern(pattern: unknown, text: string): boolean {
  return typeof pattern === "string" && isCheapPattern(pattern) &&
    (attempt(() => new RegExp(pattern).test(text)) ?? false);
}

function fitsRule(rule: JsonObject, source: JsonObject): boolean {
  const where = address(source);
  if (rule.source === "pathPattern") return isLocal(source) && fitsPattern(rule.pathPattern, where);
  if (rule.source === "hostPattern") {
    return !isLocal(source) && where.includes("/") &&
      fitsPattern(rule.hostPattern, where.split("/", 1).join());
  }
  const wanted = address(rule);
  return wanted.endsWith("/*") ? where.startsWith(wanted.slice(0, -1)) : wanted === where;
}

/** The managed setting that forbids plugins from this source, if any. */
export function marketplaceBan<L extends Layer>(layers: readonly L[], source: JsonObject) {
  const managed = layers.filter(({ scope }) => scope === "managed");
  const lists = (key: string) => ({ settings }: Layer) =>
    asList(settings[key]).some((rule) => fitsRule(asObject(rule), source));
  const blocking = managed.find(lists("blockedMarketplaces"));
  if (blocking) return { layer: blocking, key: "blockedMarketplaces" };
  const key = "strictKnownMarketplaces";
  const strict = lastSetting(managed, key);
  return strict && !managed.some(lists(key)) ? { layer: strict, key } : undefined;
}
