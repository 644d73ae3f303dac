import { attempt } from "../host/errors.ts";

const DEFAULT_PORTS: Readonly<Record<string, string>> = { "http:": "80", "https:": "443" };

/** Scheme, host, port and path, after any credentials. */
const PARTS = /^([^:/]+:)\/\/(?:[^/@]*@)?(\[[^\]]*\]|[^:/?#]*)(?::([^/?#]*))?([^#]*)/;

function fitsWildcard(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split("*");
  const last = rest.pop();
  if (last === undefined) return pattern === text;
  let position = text.startsWith(first) ? first.length : -1;
  for (const piece of rest) {
    const found = position < 0 ? -1 : text.indexOf(piece, position);
    position = found < 0 ? -1 : found + piece.length;
  }
  return position >= 0 && text.slice(position).endsWith(last);
}

function plainHost(host: string): string {
  return host.toLowerCase().replace(/\.$/, "");
}

/** Whether an entry of `allowedHttpHookUrls` allows a URL. A `*` stays within one part of it. */
export function allowsUrl(pattern: string, address: string): boolean {
  if (pattern === "*") return true;
  const url = attempt(() => new URL(address));
  const [, scheme, host = "", port, path] = PARTS.exec(pattern) ?? [];
  if (!url || !scheme) return false;
  const defaultPort = DEFAULT_PORTS[url.protocol] ?? "";
  return fitsWildcard(scheme.toLowerCase(), url.protocol) &&
    fitsWildcard(plainHost(host), plainHost(url.hostname)) &&
    fitsWildcard(port ?? (host.includes("*") ? "*" : defaultPort), url.port || defaultPort) &&
    fitsWildcard(path || "*", url.pathname + url.search);
}
