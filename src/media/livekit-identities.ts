// A member that takes a new seat may stay in LiveKit under the identity of an earlier one. So where
// identities go by seat, the earlier ones keep getting keys. Any member can derive any of them.
import { entryOf, keepNewest } from '../base/collections.js';
import type { Member } from '../base/errors.js';
import { FORMER_IDS, MAX_FORMER_IDS } from '../identity/cards.js';
import { MAX_MEMBERS } from '../wire/limits.js';

export class Identities {
  readonly #identityOf: (member: Member) => string;
  /** By fingerprint, oldest first. Cards of wire version 1 name no earlier seats. */
  readonly #seen = new Map<string, Set<string>>();

  constructor(identityOf: (member: Member) => string) {
    this.#identityOf = identityOf;
  }

  /** Notes a member's identities, and gives all that are known of its fingerprint. */
  of(member: Member): string[] {
    const { fingerprint } = member;
    const seen = entryOf(this.#seen, fingerprint, () => new Set<string>());
    for (const identity of [...this.#formerOf(member), this.#identityOf(member)]) {
      seen.delete(identity);
      seen.add(identity);
    }
    keepNewest(seen, MAX_FORMER_IDS + 1);
    this.#seen.delete(fingerprint);
    keepNewest(this.#seen.set(fingerprint, seen), MAX_MEMBERS);
    return [...seen];
  }

  known({ fingerprint }: Member): string[] {
    return [...(this.#seen.get(fingerprint) ?? [])];
  }

  #formerOf(member: Member & { readonly [FORMER_IDS]?: readonly string[] }): string[] {
    return (member[FORMER_IDS] ?? []).flatMap((id) => {
      try {
        return this.#identityOf({ ...member, id });
      } catch {
        // The app may look identities up, and have forgotten this seat.
        return [];
      }
    });
  }
}
