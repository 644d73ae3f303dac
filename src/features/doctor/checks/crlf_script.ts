import type { About } from "../../check.ts";
import { conductCheck } from "../conduct_check.ts";

const ABOUT: About = {
  id: "crlf-script",
  group: "fails",
  severities: ["error"],
  finds: "A shell script with CRLF line ends that is given to a shell or sourced",
  spares: "Windows, and Python and Node scripts behind their interpreter",
};

export const crlfScript = conductCheck(ABOUT, ({ flaws }) => {
  const spot = flaws.find(({ kind }) => kind === "crlf");
  return spot && {
    severity: "error",
    message: "The script has CRLF line ends, and the shell takes each CR for part of a command.",
    remedy: "Save it with LF line ends, and keep them with `*.sh text eol=lf` in .gitattributes.",
    spot,
  };
});
