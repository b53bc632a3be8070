import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { fromRoot } from '../../scripts/support/paths.js';
import { relayOfLink } from '../../cli/links.js';
import { createInvite, parseInvite } from '../../src/index.js';
import { loadIdentity, loadOrCreateIdentity } from '../../src/storage/node/index.js';
import { scratchFile } from '../storage/folder.js';
import { hasTerminal, run, startInTerminal } from './support.js';

describe('pq-conclave', () => {
  it('prints its version', async () => {
    const { version } = JSON.parse(readFileSync(fromRoot('package.json'), 'utf8'));
    expect(await run(['--version'])).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });
  });

  it.each(['', 'relay', 'chat', 'invite', 'identity'])('has help for "%s"', async (command) => {
    const { code, stdout } = await run([command, '--help'].filter(Boolean));
    expect(code).toBe(0);
    expect(stdout).toContain(`Usage: pq-conclave ${command}`);
  });

  it('reports misuse in one line that repeats no secret', async () => {
    const invite = await createInvite();
    for (const args of [
      [invite],
      ['invite', invite],
      ['chat', invite],
      ['chat', `--invite=${invite}`],
      ['chat', '--invite-file', invite],
      ['identity', 'show', invite],
    ]) {
      const { code, stdout, stderr } = await run(args);
      expect([code, stdout]).toEqual([2, '']);
      expect(stderr).toMatch(/^pq-conclave: .+ \(invalid-argument\)\n$/);
      expect(stderr).not.toContain(invite.slice(-20));
    }
  });
});

describe('identity', () => {
  it('creates a file once, and shows its fingerprint', async () => {
    const file = scratchFile();
    expect(await run(['identity', 'show', file])).toMatchObject({ code: 1, stdout: '' });
    const created = await run(['identity', 'create', file]);
    expect(created.stdout).toBe(`${(await loadIdentity(file))?.fingerprint}\n`);
    expect((await run(['identity', 'create', file])).stderr).toContain('already exists');
    expect(await run(['identity', 'show'], { env: { CONCLAVE_IDENTITY: file } })).toEqual(created);
  });

  it('takes a passphrase from the environment', async () => {
    const file = scratchFile();
    const empty = await run(['identity', 'create', file], { env: { CONCLAVE_PASSPHRASE: '' } });
    expect(empty.stderr).toContain('is empty');
    const env = { CONCLAVE_PASSPHRASE: 'right' };
    const created = await run(['identity', 'create', file], { env });
    expect(await run(['identity', 'show', file], { env })).toEqual({ ...created, code: 0 });
    expect((await run(['identity', 'show', file])).stderr).toContain('Set CONCLAVE_PASSPHRASE');
    const wrong = await run(['identity', 'show', file], { env: { CONCLAVE_PASSPHRASE: 'other' } });
    expect(wrong).toMatchObject({ code: 1, stderr: expect.stringContaining('(wrong-passphrase)') });
  });

  it.runIf(hasTerminal)('asks a terminal for the passphrase, without showing it', async () => {
    const file = scratchFile();
    const answer = async (action: string, ...passphrases: string[]) => {
      const program = startInTerminal(['identity', action, file]);
      for (const [index, passphrase] of passphrases.entries()) {
        await program.prints(index === 0 ? 'Passphrase' : 'again');
        program.type(passphrase);
      }
      const code = await program.exitCode;
      expect(program.stdout).not.toContain('sesame');
      return { code, fingerprint: /[0-9a-f]{72}/.exec(program.stdout)?.[0] };
    };
    expect((await answer('create', 'sesame', 'sesame!')).code).toBe(2);
    expect((await answer('create', '\x03')).code).toBe(1);
    expect(existsSync(file)).toBe(false);
    const created = await answer('create', 'sesame', 'sesame');
    const stored = await loadIdentity(file, { passphrase: 'sesame' });
    expect(created).toEqual({ code: 0, fingerprint: stored?.fingerprint });
    expect(await answer('show', 'sesame')).toEqual(created);
  });
});

describe('invite', () => {
  it('names a host by fingerprint or by file, and makes a link', async () => {
    const file = scratchFile();
    const { fingerprint } = await loadOrCreateIdentity(file);
    expect(parseInvite((await run(['invite'])).stdout).host).toBeUndefined();
    expect(parseInvite((await run(['invite', '--host-file', file])).stdout).host).toBe(fingerprint);
    const { stdout } = await run(['invite', '--host', fingerprint, '--link', 'https://a.example']);
    expect(stdout).toMatch(/^https:\/\/a\.example\/#conclave-invite-1-\w+\n$/);
    expect(parseInvite(stdout).host).toBe(fingerprint);
  });

  it('refuses an empty or cut host, which would leave the room without one', async () => {
    for (const host of ['', 'abcd']) {
      expect(await run(['invite', '--host', host])).toMatchObject({ code: 1, stdout: '' });
    }
  });

  it.each([
    ['Join us: <https://a.example:8443/app/?x=1#conclave>', 'https://a.example:8443'],
    ['wss://a.example/relay#conclave', 'wss://a.example/relay'],
    ['see https://a.example/ and use conclave-invite-1-a', undefined],
  ])('finds the relay in %s', (pasted, relay) => {
    expect(relayOfLink(pasted)).toBe(relay);
  });
});
