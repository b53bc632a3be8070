import { type Signal, signal } from '@preact/signals';
import type { Member } from 'pq-conclave';
import type { Transfer } from './transfer.js';

const MAX_LINES = 1000;
const MAX_CHARACTERS = 8_000_000;

export interface Notice {
  readonly kind: 'notice';
  /** Whoever the text goes on to speak of. */
  readonly about?: Member;
  readonly text: string;
  readonly isWarning?: boolean;
}

export interface Envelope {
  readonly from: Member;
  readonly isOwn: boolean;
  /** The one receiver of what is private. */
  readonly to: Member | undefined;
  readonly time: Date;
}

export type Delivery = 'sending' | 'sent' | { readonly failure: string };

export interface Message extends Envelope {
  readonly kind: 'message';
  readonly text: string;
  readonly delivery?: Signal<Delivery>;
}

export interface FileLine extends Envelope {
  readonly kind: 'file';
  readonly transfer: Transfer;
}

export type Line = Notice | Message | FileLine;

function lengthOf(line: Line): number {
  return line.kind === 'file' ? 0 : line.text.length;
}

/** The newest messages, files and notices. */
export class Log {
  readonly lines = signal<readonly Line[]>([]);
  /** How many older lines had to go. */
  readonly dropped = signal(0);
  /** How many messages and files have ever come from the others. */
  readonly received = signal(0);

  add(line: Line): void {
    const lines = [...this.lines.peek(), line];
    let characters = lines.reduce((sum, each) => sum + lengthOf(each), 0);
    while (lines.length > MAX_LINES || characters > MAX_CHARACTERS) {
      const oldest = lines.shift() as Line;
      characters -= lengthOf(oldest);
      if (oldest.kind === 'file') oldest.transfer.discard();
      this.dropped.value++;
    }
    this.lines.value = lines;
    if (line.kind !== 'notice' && !line.isOwn) this.received.value++;
  }

  notice(text: string, about?: Member): Notice {
    const notice: Notice = { kind: 'notice', text, about };
    this.add(notice);
    return notice;
  }

  /** The same warning twice in a row is shown once. */
  warn(text: string, about?: Member): void {
    const last = this.lines.peek().at(-1);
    if (last?.kind === 'notice' && last.text === text && last.about === about) return;
    this.add({ kind: 'notice', text, about, isWarning: true });
  }

  remove(line: Line): void {
    this.lines.value = this.lines.peek().filter((other) => other !== line);
  }
}
