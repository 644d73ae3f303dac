import * as v from "valibot";
import { attempt } from "../host/errors.ts";
import { asList, asObject, asText, isObject, type JsonObject } from "../text/json.ts";
import {
  anything,
  chosenBy,
  either,
  type Fields,
  fields,
  filledText,
  flag,
  listOf,
  mapOf,
  matching,
  number,
  objectWith,
  oneOf,
  provided,
  type Shape,
  text,
  texts,
  wholeNumber,
} from "./shapes.ts";

const tlsTerminate = fields(
  ["caCertPath caKeyPath", filledText],
  ["excludeDomains", texts],
  ["extraCaCertPaths", listOf(filledText)],
  ["onlyWhereNeeded", flag],
);

const network = fields(
  ["allow ask covers deny", anything],
  ["allowedDomains allowUnixSockets deniedDomains trustGitOverSsh", texts],
  ["allowAllUnixSockets allowLocalBinding allowManagedDomainsOnly strictAllowlist", flag],
  ["allowLocalPorts", listOf(wholeNumber(1, 65535))],
  ["allowMachLookup", listOf(matching(/^[^*]*\*?$/))],
  ["httpProxyPort socksProxyPort", number],
  ["tlsTerminate", objectWith(tlsTerminate)],
);

const paths = either(text, () => v.pipe(v.array(v.string()), v.nonEmpty()));
const pathRule = objectWith(fields(["access", anything]), fields(["path", paths]));

const filesystem = fields(
  ["allow ask", anything],
  ["allowRead allowWrite denyRead denyWrite", texts],
  ["allowManagedReadPathsOnly disabled", flag],
  ["deny", listOf(chosenBy((value) => isObject(value) ? pathRule : paths))],
);

const variableName = matching(/^[A-Za-z_]\w*$/);

const MASKING = [
  ["decode", oneOf("jwt")],
  ["extract", text],
  ["injectHosts", texts],
  ["maskClaims", listOf(filledText)],
  ["onExtractNoMatch", oneOf("deny error warn")],
] as const;

/** A pattern has to capture the secret, and claims can be masked only in a decoded token. */
function canMask({ extract, maskClaims, decode }: JsonObject): boolean {
  const captures = extract === undefined ||
    attempt(() => new RegExp(`|${extract}`).exec("")?.length !== 1);
  return !!captures && (maskClaims === undefined || (!!decode && asList(maskClaims).length > 0));
}

/** A credential's masking options are judged only when it is masked. */
function credential(
  identity: Fields,
  options: Fields,
  agrees: (entry: JsonObject) => boolean,
): Shape {
  const required = new Map([...identity, ["mode", oneOf("deny mask")]]);
  const denied = objectWith(fields([[...options.keys()].join(" "), anything]), required);
  const masked = provided(
    (entry) => canMask(entry) && agrees(entry),
    objectWith(options, required),
  );
  return chosenBy((value) => asObject(value).mode === "mask" ? masked : denied);
}

const credentialFile = credential(
  fields(["path", filledText]),
  fields(...MASKING, ["maskDuplicates", flag]),
  ({ path }) => !asText(path)?.endsWith("/"),
);

const credentialVariable = credential(
  fields(["name", variableName]),
  fields(...MASKING),
  ({ decode, extract, onExtractNoMatch = "warn" }) =>
    !decode || (extract === undefined && onExtractNoMatch === "warn"),
);

const awsPair = objectWith(
  fields(["sessionTokenVar", variableName]),
  fields(["accessKeyIdVar secretAccessKeyVar", variableName]),
);

function usesEachVariableOnce({ awsPairs }: JsonObject): boolean {
  const names = asList(awsPairs).map(asObject)
    .flatMap((pair) =>
      [pair.accessKeyIdVar, pair.secretAccessKeyVar, pair.sessionTokenVar ?? []].flat()
    );
  return new Set(names).size === names.length;
}

const credentials = fields(
  ["allowPlaintextInject", flag],
  ["awsPairs", listOf(awsPair)],
  ["envVars", listOf(credentialVariable)],
  ["files", listOf(credentialFile)],
  ["preset", oneOf("none standard")],
  ["sigv4", objectWith(fields(["presigned sigv4a streaming", oneOf("deny passthrough")]))],
);

/** The `sandbox` setting. */
export const sandbox: Shape = objectWith(fields(
  ["allowAppleEvents allowManagedExcludedCommandsOnly allowNestedUserNamespaces", flag],
  ["allowNewRepositories allowUnsandboxedCommands autoAllowBashIfSandboxed enabled", flag],
  ["enableWeakerNestedSandbox enableWeakerNetworkIsolation failIfUnavailable", flag],
  ["bwrapPath limits socatPath", anything],
  ["credentials", provided(usesEachVariableOnce, objectWith(credentials))],
  ["excludedCommands", texts],
  ["filesystem", objectWith(filesystem)],
  ["ignoreViolations", mapOf(texts)],
  ["network", objectWith(network)],
  ["ripgrep", objectWith(fields(["args", texts]), fields(["command", text]))],
  ["windows", objectWith(fields(["backend", oneOf("mxc sandboxuser")]))],
));
