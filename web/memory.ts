// What the browser remembers. The page also works where it can remember nothing.
import type { Device } from './call/devices.js';

/** What someone chose in the lobby, kept up to date for a reload. */
export interface Entry {
  readonly name: string;
  /** None for a new room. */
  readonly invite: string | undefined;
  /** What a new room runs, and whether it has a waiting room. */
  readonly suiteId: string;
  readonly admission: 'open' | 'host';
  readonly isInCall: boolean;
  readonly sources: readonly Device[];
}

class Shelf {
  readonly #storage: () => Storage;
  readonly #written = new Map<string, string>();

  constructor(storage: () => Storage) {
    this.#storage = storage;
  }

  /** Gives an empty string for what was never written. */
  read(name: string): string {
    try {
      return this.#written.get(name) ?? this.#storage().getItem(`pq-conclave ${name}`) ?? '';
    } catch {
      return '';
    }
  }

  write(name: string, value: string): void {
    this.#written.set(name, value);
    try {
      this.#storage().setItem(`pq-conclave ${name}`, value);
    } catch {
      // The value then lasts until a reload.
    }
  }
}

/** The name, devices and ICE servers, for every visit. */
export const settings = new Shelf(() => localStorage);

interface TabRecords {
  entry: Entry;
  /** The room that the next two are of. */
  invite: string;
  rules: string;
  /** The fingerprints that this host has let in. */
  admitted: readonly string[];
}

const session = new Shelf(() => sessionStorage);

/** What outlasts a reload, and ends with the tab. */
export const tab = {
  read<Name extends keyof TabRecords>(name: Name): TabRecords[Name] | undefined {
    const text = session.read(name);
    return text === '' ? undefined : (JSON.parse(text) as TabRecords[Name]);
  },

  write<Name extends keyof TabRecords>(name: Name, value: TabRecords[Name] | undefined): void {
    session.write(name, value === undefined ? '' : JSON.stringify(value));
  },

  /** Forgets any other room. */
  keepFor(invite: string): void {
    if (tab.read('invite') === invite) return;
    tab.write('invite', invite);
    tab.write('rules', undefined);
    tab.write('admitted', undefined);
  },
};
