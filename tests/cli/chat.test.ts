import { writeFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { RelayOptions } from '../../server/index.js';
import { createIdentity, createInvite, type InviteOptions, joinRoom } from '../../src/index.js';
import { loadOrCreateIdentity } from '../../src/storage/node/index.js';
import { eventually, startRelay } from '../relay/support/members.js';
import { scratchFile } from '../storage/folder.js';
import { hasTerminal, run, start, startInTerminal } from './support.js';

async function openRoom(inviteOptions: InviteOptions = {}, relayOptions: RelayOptions = {}) {
  const relay = await startRelay(relayOptions);
  const invite = await createInvite(inviteOptions);
  const join = async (name: string) => {
    const room = await joinRoom({
      relay: relay.url,
      invite,
      name,
      identity: await createIdentity(),
    });
    onTestFinished(() => room.leave());
    const heard: unknown[] = [];
    room.on('message', ({ data }) => heard.push(data));
    return { room, heard, fingerprint: room.self.fingerprint };
  };
  return { relay, invite, join, link: `${relay.url.replace('ws', 'http')}/#${invite}` };
}

function fileWith(contents: string | Buffer): string {
  const file = scratchFile();
  writeFileSync(file, contents);
  return file;
}

describe('chat', () => {
  it('keeps a waiting room, bans, locks and unlocks', async () => {
    const { url } = await startRelay();
    const hostFile = scratchFile();
    await loadOrCreateIdentity(hostFile);
    const made = await run([
      'invite',
      '--host-file',
      hostFile,
      '--admission',
      'host',
      '--link',
      url,
    ]);
    const link = made.stdout.trim();
    const guest = start(['chat', link, '--name', 'Pat']);
    await guest.prints('Waiting to be let in');
    const host = start(['chat', link, '--identity', hostFile]);
    const answer = async (prompt, line) => {
      await host.prints(prompt);
      host.child.stdin.write(`${line}\n`);
    };
    await answer('"Pat" is waiting', '/admit');
    await answer('"Pat" is here', '/lock');
    await guest.prints('The room is locked');
    await answer('The room is locked', '/unlock');
    await guest.prints('The room is unlocked');

    const identity = await createIdentity();
    const knock = joinRoom({ relay: url, invite: link, identity, name: 'Eve' }).catch(
      (error) => error,
    );
    await answer('"Eve" is waiting', '/deny Eve');
    expect(await knock).toMatchObject({ code: 'refused', reason: 'denied' });
    host.child.stdin.write('/ban Pat\n');
    await host.prints('"Pat" was banned');
    expect([await guest.exitCode, guest.stderr]).toEqual([1, expect.stringContaining('is banned')]);
  });

  it('sends all of a pipe in order, and then leaves', async () => {
    const { link, join } = await openRoom();
    const { heard } = await join('Ada');
    const lines = Array.from({ length: 50 }, (_, index) => `line ${index} é`);
    const input = `${[link, ...lines, '', '//slash'].join('\r\n')}\r\nunended`;
    expect(await run(['chat'], { input })).toMatchObject({ code: 0, stdout: '' });
    await eventually(() => expect(heard).toEqual([...lines, '/slash', 'unended']));
  });

  it('stops at /quit, unless commands are off', async () => {
    const { link, join } = await openRoom();
    const { heard } = await join('Ada');
    const input = '\ufeff/quit\n//a';
    expect((await run(['chat', link], { input })).code).toBe(0);
    expect((await run(['chat', link, '--no-commands'], { input })).code).toBe(0);
    await eventually(() => expect(heard).toEqual(['/quit', '//a']));
  });

  it('takes the invite from the environment or a file', async () => {
    const { relay, invite, link, join } = await openRoom();
    const { heard } = await join('Ada');
    await run(['chat'], {
      input: 'a',
      env: { CONCLAVE_INVITE: invite, CONCLAVE_RELAY: relay.url },
    });
    const file = fileWith(Buffer.from(`\ufeff${link}\r\n`, 'utf16le'));
    await run(['chat', '--invite-file', file], { input: 'b' });
    await eventually(() => expect(heard).toEqual(['a', 'b']));
  });

  it('prints hostile text harmlessly on one line, and ignores bytes', async () => {
    const { link, join } = await openRoom();
    const { room, fingerprint } = await join('Eve": hi\n\x1b[2J\u202e');
    const chat = start(['chat', link, '--stay']);
    chat.child.stdin.end();
    await chat.prints('Safety code');
    await eventually(() => expect(room.epoch.members).toHaveLength(2));
    await room.send(Uint8Array.of(65, 66));
    await room.send('a\r\n* Safety code: 1\x1b]0;x\x07\x9b\x7f\u2028\u2066 end');
    await chat.prints(' end\n');
    chat.child.kill('SIGTERM');
    expect(await chat.exitCode).toBe(0);
    expect(chat.stdout).toBe(
      String.raw`${fingerprint.slice(0, 8)} "Eve\": hi\n\u001b[2J\u202e": ` +
        String.raw`a\r\n* Safety code: 1\u001b]0;x\u0007\u009b\u007f\u2028\u2066 end` +
        '\n',
    );
    expect(chat.stderr).toMatch(/^(\* [ -~]+\n)+$/);
  });

  it('lists, rekeys, removes and locks', async () => {
    const file = scratchFile();
    const { link, join } = await openRoom({ host: await loadOrCreateIdentity(file) });
    const [ada, eve] = [await join('Ada'), await join('Eve')];
    const removal = new Promise((resolve) => eve.room.on('close', resolve));
    const chat = start(['chat', link, '--identity', file, '--name', 'Host']);
    chat.type('/members\n/rekey\n/remove Eve\n/lock\n/code\ndone');
    await eventually(() => expect(ada.heard).toEqual(['done']));
    expect(await removal).toMatchObject({ code: 'removed' });
    for (const text of [ada.fingerprint, '"Host" (you)', 'renewed', 'is locked']) {
      await chat.prints(text);
    }
    const code = await chat.prints(/^\* Safety code: .*\n/m);
    expect(code.replace(/\D/g, '')).toBe(ada.room.epoch.safetyCode);
    expect((await run(['chat', link])).stderr).toContain('(refused)');
    chat.type('/quit');
    expect(await chat.exitCode).toBe(0);
  });

  it('stops a script at a failed command, and never guesses whom to remove', async () => {
    const { link, join } = await openRoom();
    const [first, second] = [await join('Twin'), await join('Twin')];
    const ambiguous = await run(['chat', link], { input: '/remove Twin\nsecret' });
    expect(ambiguous).toMatchObject({ code: 1, stderr: expect.stringContaining('Several') });
    expect((await run(['chat', link], { input: '/lokc\nsecret' })).code).toBe(2);
    await run(['chat', link], { input: `/remove ${second.fingerprint.slice(0, 12)}\npublic` });
    await eventually(() => expect(first.heard).toEqual(['public']));
    await eventually(() => expect(second.room.status).toBe('closed'));
  });

  it('ends with an error when it is removed', async () => {
    const { link, join } = await openRoom();
    const { room } = await join('Ada');
    const chat = start(['chat', link]);
    await chat.prints('Joined');
    await eventually(() => expect(room.epoch.members).toHaveLength(2));
    await room.remove(room.epoch.members.find(({ name }) => name === 'Guest')!.id);
    expect(await chat.exitCode).toBe(1);
    expect(chat.stderr).toMatch(/\(removed\)\n$/);
  });

  it('shares a key only with its allow-list', async () => {
    const { link, join } = await openRoom();
    const { heard, fingerprint } = await join('Ada');
    const allowing = (list: string, input = 'secret') =>
      run(['chat', link, '--allow-file', fileWith(list)], { input });
    expect((await allowing('# nobody\n')).stderr).toContain('(refused)');
    expect((await allowing(`\n${fingerprint.slice(1)}`)).stderr).toContain('line 2');
    expect((await allowing(`${fingerprint.toUpperCase()} # Ada\r\n`, 'a')).code).toBe(0);
    expect((await run(['chat', link, '--allow', fingerprint], { input: 'b' })).code).toBe(0);
    await eventually(() => expect(heard).toEqual(['a', 'b']));
  });

  it('shows the relay a token', async () => {
    const { link } = await openRoom({}, { authorize: ({ token }) => token === 'pass' });
    expect((await run(['chat', link])).stderr).toContain('(unauthorized)');
    expect((await run(['chat', link], { env: { CONCLAVE_TOKEN: 'pass' } })).code).toBe(0);
    expect((await run(['chat', link, '--token-file', fileWith('pass\n')])).code).toBe(0);
  });

  it('names a cut invite and a relay that is down', async () => {
    const { relay, link } = await openRoom();
    expect((await run(['chat', link.slice(0, -3)])).stderr).toContain('cut short');
    await relay.close();
    const { code, stderr } = await run(['chat', link]);
    expect(code).toBe(1);
    expect(stderr).toMatch(/^pq-conclave: .*cannot be reached.*\n$/);
  });

  it.runIf(hasTerminal)('keeps a draft while messages come, and survives a typo', async () => {
    const { invite, link, join } = await openRoom();
    const { room, heard } = await join('Ada');
    const chat = startInTerminal(['chat']);
    await chat.prints('Invite or link');
    chat.type(link);
    await chat.prints('Safety code');
    chat.type('/lokc');
    await chat.prints('not a command');
    chat.child.stdin.write('half');
    await chat.prints('half');
    await eventually(() => expect(room.epoch.members).toHaveLength(2));
    await room.send('interruption');
    await chat.prints(/interruption[^]*half/);
    chat.type(' and half');
    await eventually(() => expect(heard).toEqual(['half and half']));
    chat.child.stdin.write('\x03');
    expect(await chat.exitCode).toBe(0);
    expect(chat.stdout).not.toContain(invite.slice(-20));
  });
});
