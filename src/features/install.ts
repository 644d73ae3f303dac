import type { Operation } from "../change/operation.ts";
import { MARKER } from "./amplihack/marker.ts";
import { planInstall } from "./install/install.ts";
import type { InstallReport, InstallRequest } from "./install/report.ts";

/** Registers our hook, at no path that another feature's tool would take for its own. */
export const install: Operation<InstallRequest, InstallReport> = (machine, request) =>
  planInstall(
    machine,
    request,
    (path) => MARKER.test(path) ? "amplihack would take that path for its own" : undefined,
  );
