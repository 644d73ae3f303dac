/** One run of a script: what it is given, where it has got to, and what has been learnt. */

import type { Host } from "../../host/host.ts";
import { LIMITS } from "../../host/limits.ts";
import {
  type Code,
  type Facts,
  type Flaw,
  type GapCause,
  type Guard,
  type Guarded,
  noFacts,
  type Occasion,
  type Route,
} from "../facts.ts";
import type { Language } from "../syntax/tree.ts";
import { contentsCell, narrowed, valueCell } from "./choices.ts";
import { Flow } from "./flow.ts";
import {
  type Cell,
  type Contents,
  type Frame,
  NO_CONTENTS,
  type Scope,
  type Value,
  type ValueOf,
} from "./values.ts";

/** How a piece of Python or JavaScript is started. Texts may have holes. */
export interface ScriptStart {
  host: Host;
  code: Code;
  language: Language;
  /**
   * The path of Python or Node itself, where it is started with no option or tool that changes how
   * modules are found. Only then can a module be known to be missing.
   */
  interpreter?: string;
  args: readonly string[];
  /** Python was told to run this module, which is `code`. */
  module?: string;
  /** The variables that are known to be set. Of those that the runtime goes by, that is all. */
  variables: ReadonlyMap<string, string>;
  /** The tests that the shell has made before it starts the script. */
  guards: readonly Guard[];
  folder?: string;
  /** The working folder is the session's, wherever that has got to. */
  isAdrift: boolean;
  /** Its stdin is the hook's input. */
  hasInput: boolean;
  /** It is the client's own socket, with no pipe between. */
  hasClientsStdin: boolean;
  occasion: Occasion;
  /** How many scripts have started one another before it. */
  depth?: number;
}

/** A program that the code starts: by a list of words, or by one text for a shell. */
export interface ChildProcess extends Guarded {
  command: readonly string[] | string;
  /** Something else is done when it fails. */
  isCaught: boolean;
  hasOwnVariables: boolean;
  /** The code has changed the working folder, for it or for itself. */
  hasOwnFolder: boolean;
}

/** A `try` whose body is being followed. */
export interface Attempt {
  /** The modules in it that are sure to be missing. */
  missing: Flaw[];
  /** It imports something that may or may not be there. */
  mayLackModule: boolean;
}

/** The code has more ways through it than are followed. */
export class OutOfSteps {}

export class Run {
  readonly facts: Facts = noFacts();
  readonly flow = new Flow(this.facts, (steps) => this.spend(steps));
  /** The routes that have reached the end of the process. */
  readonly finished: Route[] = [];
  readonly children: ChildProcess[] = [];
  /** What has been put off until the main code is through: first stdin's events, then timers. */
  readonly pending = { events: [] as (() => void)[], timers: [] as (() => void)[] };
  /** By their file. */
  readonly modules = new Map<string, Cell<Value>>();
  /** The few objects of the runtime that are followed, such as `sys.path`. */
  readonly runtime = new Map<string, Value>();
  /** The enclosing `try` statements, the innermost last. */
  readonly attempts: Attempt[] = [];
  /** The functions that are being followed, the innermost last. */
  readonly calls: unknown[] = [];
  /** How often each function has been followed and has done nothing but give a value. */
  readonly quietCalls = new Map<unknown, number>();
  /** The places in the input that the code has written to, as dotted paths. */
  readonly inputWrites = new Set<string>();
  /** Each exit with 2, wherever it has ended up. */
  readonly refusals: Guarded[] = [];
  /** The first look at its arguments, if it has none. */
  argumentsRead?: Guarded;
  /** It has read stdin by its descriptor, which works wherever opening it by name does not. */
  hasReadDirectly = false;
  /** It has chosen the encoding of its output. */
  setsEncoding = false;
  /** The first call into a package that is not read. */
  packageCall?: Guarded;
  scope: Scope;
  folder: string | undefined;
  isAdrift: boolean;
  #steps = 0;

  /** A script that another starts spends that one's steps too. */
  constructor(readonly start: ScriptStart, readonly caller?: Run) {
    this.scope = { variables: new Map(), code: start.code };
    this.flow.guards = start.guards;
    this.folder = start.folder;
    this.isAdrift = start.isAdrift;
  }

  get isPython(): boolean {
    return this.start.language === "python";
  }

  spend(steps: number): void {
    this.caller?.spend(steps);
    if ((this.#steps += steps) > LIMITS.codeSteps) throw new OutOfSteps();
  }

  get isLong(): boolean {
    return this.#steps > LIMITS.codeSteps / 20;
  }

  spot(offset: number): Guarded {
    return { code: this.scope.code, offset, guards: this.flow.guards };
  }

  gap(cause: GapCause, offset: number): void {
    this.facts.gaps.push({ cause, code: this.scope.code, offset });
    this.facts.hasOtherRoutes = true;
  }

  /** Ends the process on the current routes, with the status that they have. */
  finish(): void {
    this.finished.push(...this.flow.routes);
    this.flow.stop();
  }

  setStatus(status: number | undefined, exit?: Guarded): void {
    this.flow.routes = this.flow.routes.map((route) => ({ ...route, status, exit }));
  }

  inScope<T>(scope: Scope, body: () => T): T {
    const outer = this.scope;
    this.scope = scope;
    const result = body();
    this.scope = outer;
    return result;
  }

  blockScope(): Scope {
    const { scope: parent } = this;
    return { variables: new Map(), parent, isBlock: true, code: parent.code, frame: parent.frame };
  }

  /** The scope of a function's call or of a class. */
  ownScope(parent: Scope, frame?: Frame): Scope {
    return { variables: new Map(), parent, code: parent.code, frame };
  }

  /** The current scope, for a function or class that goes on using it. */
  capturedScope(): Scope {
    if (this.scope.frame) this.scope.frame.isCaptured = true;
    return this.scope;
  }

  #cellOf(name: string): Cell<Value> | undefined {
    for (let scope: Scope | undefined = this.scope; scope; scope = scope.parent) {
      const cell = scope.variables.get(name);
      if (cell?.value) return cell;
    }
    return undefined;
  }

  read(name: string): Value | undefined {
    const value = this.#cellOf(name)?.value;
    return value && narrowed(value);
  }

  declare(name: string, value: Value, scope = this.scope): void {
    const cell = scope.variables.get(name) ?? valueCell(scope.frame);
    scope.variables.set(name, cell);
    this.flow.set(cell, value);
  }

  /** Sets a variable of an enclosing scope. One that none has becomes the module's. */
  write(name: string, value: Value): void {
    const cell = this.#cellOf(name);
    if (cell) return this.flow.set(cell, value);
    let top = this.scope;
    while (top.parent) top = top.parent;
    this.declare(name, value, top);
  }

  box(contents: Partial<Contents>, isList = false, of?: ValueOf<"class">): ValueOf<"box"> {
    const cell = contentsCell();
    // Set through the flow, so that the branches in which it was never made do not count later.
    this.flow.set(cell, { ...NO_CONTENTS, ...contents });
    return { kind: "box", contents: cell, isList, of };
  }

  list(items: readonly Value[], isOpen = false): ValueOf<"box"> {
    return this.box({ items, isOpen }, true);
  }

  object(members: Readonly<Record<string, Value>>, isOpen = false): ValueOf<"box"> {
    return this.box({ members: new Map(Object.entries(members)), isOpen });
  }

  update({ contents }: ValueOf<"box">, change: (old: Contents) => Partial<Contents>): void {
    const old = contents.value ?? NO_CONTENTS;
    this.spend((old.members.size + old.items.length) >> 4);
    this.flow.set(contents, { ...old, ...change(old) });
  }

  /** Notes that code which is not followed may add to an object or list. */
  release(value: Value): void {
    if (value.kind === "choice") value.alternatives.forEach((one) => this.release(one.value));
    if (value.kind === "box" && !value.contents.value?.isOpen) {
      this.update(value, () => ({ isOpen: true }));
    }
  }
}
