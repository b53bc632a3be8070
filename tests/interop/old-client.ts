// A second implementation of an old member, as docs/protocol/version-1.md defines one. It admits
// everyone, and stops at the first thing that is out of order.
import { randomBytes } from '@noble/hashes/utils.js';
import { WebSocket } from 'ws';
import { type Card, fingerprintText, type Identity, type Invite } from './credentials.js';
import { makeRecords, openCard, openKemKey, openSigningKey } from './credentials.js';
import { readIdentity, readInvite } from './credentials.js';
import { EpochKeys, KIND, readNotice, writeNotice } from './epoch.js';
import { readFrame, writeFrame } from './frames.js';
import { type Bytes, check, hex, join, NOTHING, same } from './notation.js';
import { type Bundle, freshRandomness, type Ring, runRing } from './ring.js';

interface Seat extends Card {
  ek?: Bytes;
  vk?: Bytes;
}

class Epoch extends EpochKeys {
  constructor(
    readonly number: number,
    secret: Bytes,
    readonly seats: Map<number, Seat>,
    readonly firstSequence: number,
    readonly epochsBack: number,
  ) {
    super(secret);
  }

  get members() {
    return [...this.seats.values()].map(({ id, name, fingerprint }) => ({
      id: hex(id),
      name,
      fingerprint: fingerprintText(fingerprint),
    }));
  }
}

export class OldClient {
  readonly messages: { from: string; data: string | Bytes }[] = [];
  readonly notices: { issuer: string; removed: string[]; locked: boolean; allowed: string[] }[] =
    [];
  epoch?: Epoch;
  failure?: unknown;
  closeCode?: number;

  readonly #invite: Invite;
  readonly #identity: Identity;
  readonly #self: Card;
  readonly #socket: WebSocket;
  readonly #epochs = new Map<string, Epoch>();
  #seats = new Map<number, Seat>();
  #attempt?: { id: Bytes; ring: Ring };
  #sequence = 0;
  #lastSentIn?: Epoch;

  constructor(options: { relay: string; invite: string; identity: string; name: string }) {
    this.#invite = readInvite(options.invite);
    this.#identity = readIdentity(options.identity);
    const records = makeRecords(this.#invite, this.#identity, options.name, randomBytes(16));
    this.#self = openCard(this.#invite, records.card);

    this.#socket = new WebSocket(options.relay);
    this.#socket.on('error', (error) => (this.failure ??= error));
    this.#socket.on('close', (code) => (this.closeCode = code));
    this.#socket.on('open', () => {
      this.#write('join', {
        accessProof: this.#invite.accessProof,
        token: NOTHING,
        maxMembers: 4096,
        needsEveryKemKey: this.#invite.commitment === 'kem',
        ...records,
      });
    });
    this.#socket.on('message', (frame: Buffer) => {
      try {
        this.#read(readFrame(1, 'relay', frame));
      } catch (error) {
        this.failure ??= error;
        this.leave();
      }
    });
  }

  get id(): string {
    return hex(this.#self.id);
  }

  get fingerprint(): string {
    return fingerprintText(this.#identity.fingerprint);
  }

  send(data: string | Bytes): void {
    this.#send(typeof data === 'string' ? KIND.text : KIND.bytes, join(data));
  }

  /** Only issues the notice: this client records rules, and never enforces them. */
  remove(memberId: string): void {
    const rules = { removed: [Buffer.from(memberId, 'hex')], locked: false, allowed: [] };
    this.#send(KIND.notice, writeNotice(this.#invite, this.#identity, rules, randomBytes(32)));
  }

  rekey(): void {
    this.#write('rekey', { lastAttemptId: this.#attempt!.id });
  }

  leave(): void {
    this.#socket.close();
  }

  #write(type: string, fields = {}): void {
    this.#socket.send(writeFrame(1, 'member', { type, ...fields }));
  }

  #read(frame): void {
    if (frame.type === 'attempt') this.#begin(frame);
    if (frame.type === 'bundle') this.#advance(frame);
    if (frame.type === 'deliver') this.#receive(frame);
    if (frame.type === 'signingKey') {
      const seat = this.epoch!.seats.get(frame.seat)!;
      seat.vk = openSigningKey(seat, frame.signingKey);
    }
  }

  #begin({ attemptId: id, removed, added, order, kemKeys }): void {
    let seats = new Map(this.#seats);
    for (const { seat } of removed) seats.delete(seat);
    for (const { seat, card } of added) seats.set(seat, openCard(this.#invite, card));
    if (order.length > 0) seats = new Map(order.map((seat) => [seat, seats.get(seat)!]));
    for (const { seat: number, kemKey } of kemKeys) {
      const seat = seats.get(number)!;
      seat.ek = openKemKey(seat, kemKey);
    }
    this.#seats = seats;

    const roster = [...seats.values()];
    const position = roster.findIndex((seat) => same(seat.id, this.#self.id));
    check(position >= 0, 'the roster holds the own card');
    const ring = runRing({
      invite: this.#invite,
      identity: this.#identity,
      random: freshRandomness(this.#invite.commitment),
      attemptId: id,
      memberIds: roster.map((seat) => seat.id),
      position,
      kemKeyAt: (i) => (i === position ? this.#identity.ek : roster[i]!.ek!),
    });
    this.#attempt = { id, ring };
    this.#advance();
  }

  #advance(bundle?: Bundle): void {
    const { id, ring } = this.#attempt!;
    const step = bundle ? ring.next(bundle) : ring.next();
    if (!step.done) {
      this.#write('submit', step.value);
      return;
    }
    const number = this.#epochs.size;
    const epochsBack = this.#lastSentIn ? number - this.#lastSentIn.number : 0;
    this.epoch = new Epoch(number, step.value.secret, this.#seats, this.#sequence, epochsBack);
    this.#epochs.set(hex(id), this.epoch);
    this.#write('done');
  }

  #send(kind: number, data: Bytes): void {
    const epoch = (this.#lastSentIn = this.epoch!);
    const { firstSequence, epochsBack } = epoch;
    const content = { sequence: this.#sequence++, firstSequence, epochsBack, kind, data };
    const message = epoch.sealMessage(this.#self, content, this.#identity.sk, randomBytes(32));
    this.#write('send', { message });
  }

  #receive({ attemptId, seat, message }): void {
    const epoch = this.#epochs.get(hex(attemptId))!;
    const sender = epoch.seats.get(seat)!;
    const { kind, data } = epoch.openMessage(sender, message, sender.vk!);
    const from = hex(sender.id);
    if (kind === KIND.text) this.messages.push({ from, data: data.toString() });
    if (kind === KIND.bytes) this.messages.push({ from, data: Uint8Array.from(data) });
    if (kind !== KIND.notice) return;
    const { issuer, removed, locked, allowed } = readNotice(this.#invite, data);
    this.notices.push({
      issuer: fingerprintText(issuer),
      removed: removed.map(hex),
      locked,
      allowed: allowed.map(fingerprintText),
    });
  }
}
