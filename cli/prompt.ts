import { createInterface } from 'node:readline';
import { Writable } from 'node:stream';
import { ConclaveError } from '../src/base/errors.js';

export function canPrompt(): boolean {
  return process.stdin.isTTY;
}

/** Reads a line from the terminal without showing it. */
export function askHidden(question: string): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done): void => done() });
  const lines = createInterface({
    input: process.stdin,
    output: nowhere,
    terminal: true,
    historySize: 0,
  });
  // Only now is the terminal's echo off.
  process.stderr.write(question);
  return new Promise((resolve, reject) => {
    lines.once('line', (answer) => {
      resolve(answer);
      lines.close();
    });
    lines.once('close', () => {
      process.stderr.write('\n');
      reject(new ConclaveError('aborted', 'Cancelled'));
    });
  });
}
