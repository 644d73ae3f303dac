import { cached } from "../../src/host/cached.ts";
import { denoHost } from "../../src/host/deno_host.ts";
import { HOLE, INPUT } from "../../src/code/facts.ts";
import { followScript } from "../../src/code/follow.ts";
import { whenLoaded } from "../../src/host/lazy.ts";

/** Follows a script's text. Its `file` need not exist, but the modules beside it must. */
export function follow(file, text, start = {}) {
  return whenLoaded(() =>
    followScript({
      host: cached(denoHost),
      code: { text, file, placeAt: () => undefined },
      language: file.endsWith(".py") ? "python" : "javascript",
      args: [],
      variables: new Map(),
      guards: [],
      isAdrift: true,
      hasInput: true,
      occasion: { event: "PreToolUse" },
      ...start,
    })
  );
}

/** Each distinct route as its status, its stdout, and after `!` its stderr. `…` is a hole. */
export function routesOf({ routes }) {
  const spelled = routes.map(({ status, prints }) => {
    const on = (stream) =>
      prints.filter((print) => print.stream === stream).map(({ text }) => text).join("").trim();
    const parts = [status ?? "?", on("stdout"), on("stderr") && `!${on("stderr")}`];
    return parts.filter((part) => part !== "").join(" ").replaceAll(HOLE, "…").replaceAll(
      INPUT,
      "INPUT",
    );
  });
  return [...new Set(spelled)].sort();
}

export function fieldsOf({ facts }) {
  return [...new Set(facts.fields.map(({ paths }) => paths[0].join(".")))].sort();
}
