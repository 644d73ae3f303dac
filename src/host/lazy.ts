/** Modules that take long to load, for code that cannot wait but seldom needs them. */

/** Interrupts work that needs a module. `whenLoaded` loads it and starts that work again. */
export class NotLoaded {
  constructor(readonly load: () => Promise<void>) {}
}

/** Gives a function that returns the module. Call that only inside `whenLoaded`. */
export function lazy<Module>(importIt: () => Promise<Module>): () => Module {
  let module: Module | undefined;
  return () => {
    if (module) return module;
    throw new NotLoaded(async () => void (module = await importIt()));
  };
}

/** Runs `work`, which must be safe to start again. */
export async function whenLoaded<T>(work: () => T | Promise<T>): Promise<T> {
  while (true) {
    try {
      return await work();
    } catch (thrown) {
      if (!(thrown instanceof NotLoaded)) throw thrown;
      await thrown.load();
    }
  }
}
