/** Where Python finds a module. Everything is learnt from files, as no interpreter is started. */

import { once } from "../../host/cached.ts";
import { isFolder, realOrGiven, statOf } from "../../host/files.ts";
import { entriesOf, listFolder } from "../../host/folders.ts";
import type { Host } from "../../host/host.ts";
import { absolute, child, parent } from "../../host/paths.ts";
import type { ScriptStart } from "../evaluator/run.ts";
import { scriptAt } from "../scripts.ts";

/** Those of any version from 3.8 on, but for the private ones. */
const STANDARD: ReadonlySet<string> = new Set(
  `abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit audioop
  base64 bdb binascii binhex bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code
  codecs codeop collections colorsys compileall compression concurrent configparser contextlib
  contextvars copy copyreg crypt csv ctypes curses dataclasses datetime dbm decimal difflib dis
  distutils doctest dummy_threading email encodings ensurepip enum errno faulthandler fcntl
  filecmp fileinput fnmatch formatter fractions ftplib functools gc genericpath getopt getpass
  gettext glob graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr imp
  importlib inspect io ipaddress itertools json keyword lib2to3 linecache locale logging lzma
  mailbox mailcap marshal math mimetypes mmap modulefinder msilib msvcrt multiprocessing netrc
  nis nntplib nt ntpath nturl2path numbers opcode operator optparse os ossaudiodev parser pathlib
  pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath pprint profile
  profiling pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re
  readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil
  signal site smtpd smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants
  sre_parse ssl stat statistics string stringprep struct subprocess sunau symbol symtable sys
  sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap this threading time
  timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types
  typing unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg
  winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo`.split(/\s+/),
);

export function isStandardModule(top: string): boolean {
  return STANDARD.has(top);
}

export interface FoundModule {
  /** Absent for a package with no `__init__.py`, and for a compiled module. */
  file?: string;
  /** A package's folder. */
  folder?: string;
}

function isCompiledIn(host: Host, folder: string, name: string): boolean {
  return entriesOf(host, folder).some((entry) =>
    entry.name.startsWith(`${name}.`) && /\.(so|pyd|pyc)$/.test(entry.name)
  );
}

/** The module or package of this name in the first folder that has one. */
export function findModule(
  host: Host,
  folders: readonly string[],
  name: string,
): FoundModule | undefined {
  let bare: FoundModule | undefined;
  for (const base of folders) {
    const folder = child(base, name);
    const isFile = (file: string) => statOf(host, file)?.isFile;
    const hasFolder = isFolder(host, folder);
    if (hasFolder && isFile(`${folder}/__init__.py`)) {
      return { file: `${folder}/__init__.py`, folder };
    }
    if (isFile(`${folder}.py`)) return { file: `${folder}.py` };
    if (hasFolder) bare ??= { folder };
  }
  return bare ?? (folders.some((folder) => isCompiledIn(host, folder, name)) ? {} : undefined);
}

/** The folders that hold an interpreter's packages. Undefined for a shim, or a layout that is not known. */
function packageFolders(host: Host, interpreter: string, home: string): string[] | undefined {
  const real = realOrGiven(host, interpreter);
  const [prefix, environment] = [parent(parent(real)), parent(parent(interpreter))];
  const version = /python(3\.\d+)$/.exec(real)?.[1];
  const library = `lib/python${version}`;
  // On macOS and Windows, installers keep packages in more places than can be listed here.
  if (host.platform !== "linux" || !statOf(host, `${prefix}/${library}/os.py`)) return undefined;
  return [...new Set([environment, prefix, `${prefix}/local`, `${home}/.local`])].flatMap((top) => [
    `${top}/${library}`,
    `${top}/lib/python3/dist-packages`,
    ...["lib", "lib64"].flatMap((lib) =>
      ["site", "dist"].map((kind) => `${top}/${lib}/python${version}/${kind}-packages`)
    ),
  ]);
}

/** Whether a `.pth` file in this folder may bring in a module of this name. */
function mayBeLinked(host: Host, folder: string, name: string): boolean {
  return entriesOf(host, folder).filter((entry) => entry.name.endsWith(".pth")).some(({ path }) =>
    scriptAt(host, path)?.text.split(/\r?\n/).some((line) => {
      if (!line.startsWith("import")) {
        const linked = absolute(host.platform, folder, line);
        return /\.(egg|zip)$/.test(line) || (!!line && !!findModule(host, [linked], name));
      }
      // An editable install names its packages in a finder beside the file.
      const finder =
        scriptAt(host, child(folder, `${/^import\s+(\w+)/.exec(line)?.[1]}.py`))?.text ?? "";
      return /sys\.path|addsitedir/.test(line) || new RegExp(`\\b${name}\\b`).test(line + finder);
    }) ?? true
  );
}

/** Whether the interpreter surely has no module of this name, among its own or its packages. */
export function lacksPackage(
  { host, interpreter, variables }: Pick<ScriptStart, "host" | "interpreter" | "variables">,
  name: string,
): boolean {
  const home = variables.get("HOME");
  const isMoved = variables.has("PYTHONHOME") || variables.has("PYTHONUSERBASE");
  if (!interpreter || !home || isMoved || isStandardModule(name) || !/^[a-z]\w*$/i.test(name)) {
    return false;
  }
  return once(host, `python package ${name}\0${interpreter}\0${home}`, () => {
    const folders = packageFolders(host, interpreter, home);
    return !!folders && !findModule(host, folders, name) &&
      folders.every((folder) =>
        Array.isArray(listFolder(host, folder)) && !mayBeLinked(host, folder, name)
      );
  });
}

/** The file that `python -m` runs, if it is in one of these folders. */
export function moduleFile(
  host: Host,
  folders: readonly string[],
  module: string,
): string | undefined {
  let found: FoundModule | undefined;
  for (const [index, name] of module.split(".").entries()) {
    found = findModule(host, index === 0 ? folders : found?.folder ? [found.folder] : [], name);
  }
  return found?.folder ? findModule(host, [found.folder], "__main__")?.file : found?.file;
}
