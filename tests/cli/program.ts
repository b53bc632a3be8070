import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { fromRoot } from '../../scripts/support/paths.js';

export const CLI = fromRoot('dist/cli/main.js');

const cleanEnvironment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(CONCLAVE_|FORCE_COLOR)/.test(name)),
);

/** A running program, and all that it has printed. */
export class Program {
  stdout = '';
  stderr = '';
  readonly child: ChildProcessWithoutNullStreams;
  readonly exitCode: Promise<number | null>;
  readonly #changes = new EventEmitter();
  #hasEnded = false;

  constructor([command = '', ...args]: string[], env: NodeJS.ProcessEnv = {}) {
    this.child = spawn(command, args, { cwd: fromRoot(), env: { ...cleanEnvironment, ...env } });
    for (const stream of ['stdout', 'stderr'] as const) {
      this.child[stream].setEncoding('utf8').on('data', (text: string) => {
        this[stream] += text;
        this.#changes.emit('change');
      });
    }
    // A program may end without reading its input.
    this.child.stdin.on('error', () => undefined);
    this.exitCode = once(this.child, 'close').then(([code]) => {
      this.#hasEnded = true;
      this.#changes.emit('change');
      return code;
    });
  }

  type(line: string): void {
    this.child.stdin.write(`${line}\n`);
  }

  /** Waits until either stream holds the pattern, and returns the text that matched. */
  async prints(pattern: string | RegExp): Promise<string> {
    for (;;) {
      const output = `${this.stdout}\n${this.stderr}`;
      if (typeof pattern === 'string' && output.includes(pattern)) return pattern;
      const found = typeof pattern === 'string' ? null : pattern.exec(output);
      if (found) return found[0];
      if (this.#hasEnded) throw new Error(`The program ended without ${pattern}:\n${output}`);
      await once(this.#changes, 'change');
    }
  }

  async stop(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    this.child.kill(signal);
    await this.exitCode;
  }
}
