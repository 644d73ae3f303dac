import { hideKeys, isFileOrHost, isOpaque, isScript, saysSecret } from "./mask_shapes.ts";
import type { Hide } from "./mask_words.ts";

/** Where the host starts, in a URL without its scheme. */
function hostStart(address: string): number {
  const authority = /^[^/\\?#]*/.exec(address)?.[0] ?? "";
  const start = authority.lastIndexOf("@") + 1;
  const host = authority.slice(start);
  // In `evil.test/@good.test` the host comes first; in `me:pass/word@db` it cannot.
  const isHost = isFileOrHost(host) || !authority.includes(":") ||
    /\]$|^[^.:]+\.[^:]*:\d*$|^[^a-z].*:[\d\0]+$|\0$/.test(host) ||
    /:\d+$/.test(host) && start > 0;
  return isHost ? start : address.lastIndexOf("@") + 1;
}

function hidePath(path: string, hide: Hide): void {
  let previous = "";
  let isWebhook = false;
  for (const { 0: segment, index = 0 } of path.matchAll(/[^/]+/g)) {
    const isSecret = isWebhook || isOpaque(segment) || /^(?:key|token|secret)$/.test(previous);
    if (isSecret && !isScript(segment)) hide(index, index + segment.length);
    isWebhook ||= /^(?:services|webhook\w{0,3})$/.test(segment);
    previous = segment;
  }
}

function hideQuery(query: string, hide: Hide): void {
  for (const { 0: pair, index = 0 } of query.matchAll(/[^?#&;|]+/g)) {
    const value = pair.indexOf("=") + 1;
    if (value > 0 || isOpaque(pair)) hide(index + value, index + pair.length);
  }
}

export function shifted(hide: Hide, by: number): Hide {
  return (from, to) => hide(from + by, to + by);
}

/** Where the address in a word starts, after any scheme, or -1. */
function addressStart(text: string): number {
  const scheme = text.indexOf("://");
  if (scheme >= 0) return scheme + 3;
  const hasLogin = text.includes("@") && /^[\w.%\0-]{0,128}:[^@].*@[\w\0[]/.test(text) &&
    !/^(?:npm|jsr):/.test(text);
  if (hasLogin) return 0;
  const isAddress = text[0] === "\0"
    ? text.includes("?") && /^\0[\w\0/.-]{0,200}\?\w+=/.test(text)
    : (text.includes("/") || text.includes("?")) &&
      /^(?:[a-z\d][a-z\d.-]{0,253}\.(?:[a-z]{2,12}|\d+)|localhost)(?::\d+)?[/?]/.test(text);
  return isAddress ? 0 : -1;
}

export function isUrl(text: string): boolean {
  const start = addressStart(text);
  return start === 0 || start > 0 && /^[\w+.:-]{1,40}$/.test(text.slice(0, start - 3));
}

/** Hides a URL's credentials, opaque path segments and query values. False if there is no URL. */
export function hideInUrl(text: string, hide: Hide): boolean {
  const start = addressStart(text);
  if (start < 0) return false;
  hideKeys(text.slice(0, start), hide);
  const host = start + hostStart(text.slice(start));
  if (host > start) hide(start, host - 1);
  const path = host + text.slice(host).search(/[/?#]|$/);
  const query = path + text.slice(path).search(/[?#]|$/);
  hidePath(text.slice(path, query), shifted(hide, path));
  hideQuery(text.slice(query), shifted(hide, query));
  return true;
}

/** Hides the values under secret names in `user=me&password=x` or `{pin:1}`. */
export function hideInPairs(text: string, hide: Hide): void {
  let valueEnd = 0;
  for (const { 0: name, index = 0 } of text.matchAll(/[\w-]+/g)) {
    const value = index + name.length + 1;
    if (index < valueEnd || !/[:=]/.test(text[value - 1] ?? "") || !saysSecret(name)) continue;
    valueEnd = value + text.slice(value).search(/[&}]|$/);
    if (text.slice(value, valueEnd) !== "*") hide(value, valueEnd);
  }
}
