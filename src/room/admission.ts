import { wrongType } from '../base/checks.js';
import { ConclaveError, describeMember, type Member } from '../base/errors.js';
import type { Card } from '../identity/cards.js';
import { formatFingerprint, parseFingerprint } from '../identity/fingerprint.js';
import type { AdmitPolicy } from './types.js';

// Verdicts on seats outside the roster are kept too, since a waiting newcomer is outside it.
const SPARE_VERDICTS = 1024;

export type Verdict = 'admitted' | 'refused' | 'undecided';

export interface AdmissionListener {
  /** A policy that was slow to answer has answered. */
  decided(): void;
  warn(error: ConclaveError): void;
}

/** Asks the app's policy once about each card. */
export class Admission {
  readonly #policy: AdmitPolicy | undefined;
  readonly #listener: AdmissionListener;
  /** By member id. */
  readonly #verdicts = new Map<string, Verdict>();

  constructor(policy: AdmitPolicy | undefined, listener: AdmissionListener) {
    this.#policy = policy;
    this.#listener = listener;
  }

  verdictOn(card: Card): Verdict {
    const known = this.#verdicts.get(card.member.id);
    if (known) return known;
    const verdict = this.#ask(card.member);
    this.#verdicts.set(card.member.id, verdict);
    return verdict;
  }

  forgetOutside(ring: readonly ({ readonly card: Card } | undefined)[]): void {
    if (this.#verdicts.size <= ring.length + SPARE_VERDICTS) return;
    const present = new Set(ring.map((peer) => peer?.card.member.id));
    for (const id of this.#verdicts.keys()) {
      if (this.#verdicts.size <= ring.length + SPARE_VERDICTS / 2) return;
      if (!present.has(id)) this.#verdicts.delete(id);
    }
  }

  #ask(member: Member): Verdict {
    if (!this.#policy) return 'admitted';
    const toVerdict = (answer: unknown): Verdict => (answer === true ? 'admitted' : 'refused');
    const fail = (cause: unknown): Verdict => {
      const text = `admit failed on ${describeMember(member)}, who is therefore refused`;
      this.#listener.warn(new ConclaveError('admit-failed', text, { members: [member], cause }));
      return 'refused';
    };
    try {
      const answer = this.#policy(member);
      if (typeof answer !== 'object') return toVerdict(answer);
      void Promise.resolve(answer)
        .then(toVerdict, fail)
        .then((verdict) => {
          if (this.#verdicts.has(member.id)) this.#verdicts.set(member.id, verdict);
          this.#listener.decided();
        });
      return 'undecided';
    } catch (error) {
      return fail(error);
    }
  }
}

/** An `admit` policy that lets in these fingerprints alone. A mistyped one throws at once. */
export function allowList(fingerprints: Iterable<string>): (member: Member) => boolean {
  if (!(Symbol.iterator in Object(fingerprints)) || typeof fingerprints === 'string') {
    throw wrongType('The argument of allowList', 'a list of fingerprints', fingerprints);
  }
  const allowed = new Set(
    Array.from(fingerprints, (pasted, index) =>
      formatFingerprint(parseFingerprint(pasted, `fingerprint at index ${index}`)),
    ),
  );
  return (member) => allowed.has(member.fingerprint);
}
