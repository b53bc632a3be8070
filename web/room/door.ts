// The host's side of a waiting room.
import { signal } from '@preact/signals';
import { type Identity, type JoinOptions, type Member, parseInvite } from 'pq-conclave';
import { tab } from '../memory.js';

export interface Knock {
  readonly member: Member;
  readonly answer: (isAdmitted: boolean) => void;
}

export class Door {
  readonly knocks = signal<readonly Knock[]>([]);
  /** The host's fingerprint, if the invite names one. */
  readonly host: string | undefined;
  readonly hasWaitingRoom: boolean;
  /** Only the host of a waiting room has a policy. */
  readonly admit: JoinOptions['admit'];
  /** Whoever was let in may reload without knocking again. The room proves each fingerprint. */
  readonly #admitted = new Set(tab.read('admitted'));

  constructor(invite: string, identity: Identity, admission: 'open' | 'host') {
    this.host = parseInvite(invite).host;
    this.hasWaitingRoom = admission === 'host';
    if (!this.hasWaitingRoom || this.host !== identity.fingerprint) return;
    this.admit = (member, { signal }) =>
      member.fingerprint === this.host ||
      this.#admitted.has(member.fingerprint) ||
      this.#ask(member, signal);
  }

  /** After a removal, that person must knock again. */
  forget({ fingerprint }: Member): void {
    if (this.#admitted.delete(fingerprint)) tab.write('admitted', [...this.#admitted]);
  }

  #ask(member: Member, withdrawn: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const takeDown = (): void => {
        this.knocks.value = this.knocks.value.filter((knock) => knock.member !== member);
      };
      const answer = (isAdmitted: boolean): void => {
        if (isAdmitted) tab.write('admitted', [...this.#admitted.add(member.fingerprint)]);
        takeDown();
        resolve(isAdmitted);
      };
      withdrawn.addEventListener('abort', takeDown);
      this.knocks.value = [...this.knocks.value, { member, answer }];
    });
  }
}
