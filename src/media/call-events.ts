import { wrongType } from '../base/checks.js';
import { ConclaveError, throwUncaught } from '../base/errors.js';

export class CallEmitter<Events> {
  readonly #listeners: ReadonlyMap<keyof Events, Set<(event: never) => void>>;

  constructor(names: readonly (keyof Events)[]) {
    this.#listeners = new Map(names.map((name) => [name, new Set()]));
  }

  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): () => void {
    const listeners = this.#listeners.get(name);
    if (!listeners) {
      const names = [...this.#listeners.keys()].join(', ');
      throw new ConclaveError('invalid-argument', `A call's events are ${names}`);
    }
    if (typeof listener !== 'function') throw wrongType('listener', 'a function', listener);
    const subscription = (event: Events[Name]): void => {
      try {
        listener(event);
      } catch (error) {
        throwUncaught(error);
      }
    };
    listeners.add(subscription);
    return (): void => {
      listeners.delete(subscription);
    };
  }

  hasListener(name: keyof Events): boolean {
    return Boolean(this.#listeners.get(name)?.size);
  }

  emit<Name extends keyof Events>(name: Name, event: Events[Name]): void {
    const listeners = this.#listeners.get(name) ?? new Set();
    for (const listener of [...listeners]) if (listeners.has(listener)) listener(event as never);
  }
}
