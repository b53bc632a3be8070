// The chat's input and output. Messages go to standard output and all else to standard error.
import {
  clearScreenDown,
  createInterface,
  cursorTo,
  type Interface,
  moveCursor,
} from 'node:readline';
import { quote } from '../src/base/errors.js';
import type { Member } from '../src/index.js';
import { printable } from './printable.js';

const SHORT_FINGERPRINT_DIGITS = 8;

/** The fingerprint comes first, where no name can imitate it. */
export function label({ fingerprint, name }: Member): string {
  return `${fingerprint.slice(0, SHORT_FINGERPRINT_DIGITS)} ${quote(name)}`;
}

export class Terminal {
  readonly isInteractive = process.stdin.isTTY && process.stderr.isTTY;
  readonly #input: Interface;
  readonly #lines: AsyncIterator<string, undefined>;
  #isReading = true;

  /** `interrupt` is called for Ctrl-C, and when nothing reads the output any more. */
  constructor(interrupt: () => void) {
    this.#input = createInterface({
      input: process.stdin,
      output: this.isInteractive ? process.stderr : undefined,
      crlfDelay: Infinity,
    });
    this.#lines = this.#input[Symbol.asyncIterator]() as AsyncIterator<string, undefined>;
    this.#input.on('SIGINT', interrupt);
    this.#input.on('close', () => (this.#isReading = false));
    process.stdout.on('error', interrupt);
  }

  /** Resolves to `undefined` at the end of the input. */
  async readLine(): Promise<string | undefined> {
    if (this.isInteractive && this.#isReading) this.#input.prompt(true);
    return (await this.#lines.next()).value?.replace(/^\ufeff/, '');
  }

  message(from: Member, text: string): void {
    this.#print(process.stdout, `${label(from)}:`, ` ${printable(text)}`);
  }

  notice(text: string): void {
    this.#print(process.stderr, `* ${printable(text)}`, '');
  }

  close(): void {
    this.#erasePrompt();
    this.#input.close();
    process.stdin.destroy();
  }

  // Others' text is never bold, so a message padded to wrap cannot pass for a new line.
  #print(stream: NodeJS.WriteStream, ours: string, theirs: string): void {
    this.#erasePrompt();
    stream.write(`${stream.isTTY ? `\x1b[1m${ours}\x1b[22m` : ours}${theirs}\n`);
    if (!this.isInteractive || !this.#isReading) return;
    // Redrawing starts by moving up over the rows that the draft took before.
    process.stderr.write('\n'.repeat(this.#input.getCursorPos().rows));
    this.#input.prompt(true);
  }

  #erasePrompt(): void {
    if (!this.isInteractive || !this.#isReading) return;
    moveCursor(process.stderr, 0, -this.#input.getCursorPos().rows);
    cursorTo(process.stderr, 0);
    clearScreenDown(process.stderr);
  }
}
