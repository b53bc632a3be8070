import { ConclaveError, type Member } from '../src/index.js';
import { label, type Terminal } from './terminal.js';

/** Puts each newcomer to the person at the terminal, who answers with /admit or /deny. */
export class Door {
  readonly #terminal: Terminal;
  readonly #knocks = new Map<Member, (isAdmitted: boolean) => void>();

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
  }

  get waiting(): Member[] {
    return [...this.#knocks.keys()];
  }

  ask(member: Member, signal: AbortSignal): Promise<boolean> {
    this.#terminal.notice(`${label(member)} is waiting. Answer with /admit or /deny`);
    signal.addEventListener('abort', () => {
      if (this.#knocks.delete(member))
        this.#terminal.notice(`${label(member)} is no longer waiting`);
    });
    return new Promise((resolve) => this.#knocks.set(member, resolve));
  }

  answer(member: Member, isAdmitted: boolean): void {
    const resolve = this.#knocks.get(member);
    if (!resolve) throw new ConclaveError('unknown-member', 'That member is not waiting');
    this.#knocks.delete(member);
    resolve(isAdmitted);
  }
}
