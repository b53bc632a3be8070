// A second implementation of one seat in wire version 2: its connections, stays, seat keys and
// epochs. It admits everyone, and stops at the first thing that is out of order.
import { randomBytes } from '@noble/hashes/utils.js';
import { ml_kem768_x25519 as xWing } from '@noble/post-quantum/hybrid.js';
import { WebSocket } from 'ws';
import { type Card, type Identity, type Invite, makeNewRecords, openCard } from './credentials.js';
import {
  openDetails,
  openKemKey,
  openSigningKey,
  readIdentity,
  readInvite,
} from './credentials.js';
import { EpochKeys } from './epoch.js';
import { readFrame, writeFrame } from './frames.js';
import { hand, handOverContext, readOpening, readSeatKey, rosterDigest } from './hand-overs.js';
import { takeHandOver, writeOpening, writeSeatKey } from './hand-overs.js';
import { type Bytes, check, join, NOTHING, same } from './notation.js';
import { type Bundle, freshRandomness, type Ring, runRing } from './ring.js';

const MAX_AGE_MS = 600_000;
const NO_STAY = new Uint8Array(8);
const UNCOUNTED = ['welcome', 'acknowledge', 'again', 'ping', 'pong', 'permit'];

export interface Peer extends Card {
  seat: number;
  details: ReturnType<typeof openDetails>;
  ek?: Bytes;
  vk?: Bytes;
  /** Its latest sign of life. */
  aliveAfter: number;
  /** The pair key under which this seat would hand it a seed. */
  handing?: { keyNumber: number; pairKey: Bytes };
  /** The pair keys that it has opened for its messages, newest first. */
  messageKeys: Bytes[];
}

interface Attempt {
  serial: number;
  roster: Peer[];
  ring: Peer[];
  begunAt: number;
  round: number;
  /** Only if the ring leaves seats out. */
  context?: Bytes;
  rounds?: Ring;
  seed?: Bytes;
}

export interface Epoch extends Attempt {
  keys: EpochKeys;
}

export interface SeatOptions {
  relay: string;
  invite: string;
  identity: string;
  name: string;
  metadata?: string | Bytes;
}

export class SecondSeat {
  readonly invite: Invite;
  readonly identity: Identity;
  readonly card: Card;
  readonly peers = new Map<number, Peer>();
  /** Of this stay. */
  readonly epochs: Epoch[] = [];
  /** A whole ring's keys, from just before this seat sends its tag. */
  unconfirmed?: Pick<Epoch, 'roster' | 'keys'>;
  failure?: unknown;
  closeCode?: number;

  readonly #relay: string;
  readonly #join;
  readonly #onFrame: (frame) => void;
  readonly #read = { control: 0, data: 0 };
  readonly #nonces: { nonce: Bytes; drawnAt: number }[] = [];
  /** By number. `handOverKeys` are the pair keys that keepers have opened with it. */
  readonly #seatKeys: { ek: Bytes; dk: Bytes; drawnAt: number; handOverKeys: Map<Peer, Bytes> }[] =
    [];
  #socket!: WebSocket;
  /** From this connection's `welcome`. */
  #controlEnd = Infinity;
  #roster: number[] = [];
  #attempt?: Attempt;

  /** `onFrame` gets each frame after this seat. A `welcome` comes with the flag `endsStay`. */
  constructor({ relay, invite, identity, name, metadata }: SeatOptions, onFrame: (frame) => void) {
    this.invite = readInvite(invite);
    this.identity = readIdentity(identity);
    const { accessProof, host, hostAdmits, commitment, isContributory } = this.invite;
    const details = { hasPolicy: false, salt: randomBytes(16), formerIds: [], metadata };
    const records = makeNewRecords(this.invite, this.identity, name, details);
    const claimsHost = same(host ?? NOTHING, this.identity.fingerprint);
    this.card = openCard(this.invite, records.card);
    this.#relay = relay;
    this.#onFrame = onFrame;
    this.#join = {
      accessProof,
      token: NOTHING,
      resumeSecret: randomBytes(32),
      stay: NO_STAY,
      read: this.#read,
      maxMembers: 4096,
      maxAgeMs: MAX_AGE_MS,
      needsEveryKemKey: commitment === 'kem',
      needsEveryone: isContributory,
      vets: hostAdmits,
      claimsHost,
      waitsForHost: hostAdmits && !claimsHost,
      company: [],
      ...records,
    };
    this.connect();
  }

  get epoch(): Epoch | undefined {
    return this.epochs.at(-1);
  }

  get isCaughtUp(): boolean {
    return this.#read.control >= this.#controlEnd;
  }

  get signer() {
    return { sk: this.identity.sk, rnd: randomBytes(32) };
  }

  isSelf = ({ id }: { id: Bytes }): boolean => same(id, this.card.id);

  /** After `cut`, this resumes the seat, or begins a new stay at a relay that has forgotten it. */
  connect(): void {
    this.#controlEnd = Infinity;
    const socket = (this.#socket = new WebSocket(this.#relay));
    socket.on('error', (error) => (this.failure ??= error));
    socket.on('close', (code) => (this.closeCode = code));
    socket.on('open', () => this.write('join', { ...this.#join, nonce: this.#drawNonce() }));
    socket.on('message', (bytes: Buffer) => {
      try {
        if (socket.readyState === socket.OPEN) this.#receive(readFrame(2, 'relay', bytes));
      } catch (error) {
        this.failure ??= error;
        this.cut();
      }
    });
  }

  cut(): void {
    this.#socket.close();
  }

  write(type: string, fields = {}): void {
    this.#socket.send(writeFrame(2, 'member', { type, ...fields }));
  }

  /** Answers a `seatKey` frame. */
  openPair({ seat, purpose, keyNumber, challenge, record }) {
    const { id, vk } = this.peers.get(seat)!;
    const ek = readSeatKey(this.invite, { memberId: id, keyNumber, challenge }, record, vk!);
    const pairing = { purpose, from: this.card.id, to: id, ek, keyNumber };
    return writeOpening(this.invite, pairing, this.signer, {
      coins: randomBytes(64),
      salt: randomBytes(16),
    });
  }

  #receive(frame): void {
    const { type } = frame;
    if (!UNCOUNTED.includes(type)) {
      this.#read[['deliver', 'passed'].includes(type) ? 'data' : 'control']++;
      this.write('received', { read: this.#read });
    }
    if (type === 'ping') this.write('pong', { read: this.#read });
    if (type === 'welcome') frame.endsStay = this.#welcome(frame);
    if (type === 'challenge') this.#publish(frame);
    if (type === 'ask') for (const card of frame.cards) this.#learn(card);
    if (type === 'introduce')
      this.#learn(frame).vk = openSigningKey(this.#learn(frame), frame.signingKey);
    if (type === 'seatKey' && frame.purpose === 'handOver') this.#prepareToKeep(frame);
    if (type === 'opening') this.#accept(frame);
    if (type === 'attempt') this.#begin(frame);
    if (type === 'bundle') this.#advance(frame);
    if (type === 'handOver' && frame.serial === this.#attempt?.serial) this.#take(frame.handOver);
    this.#onFrame(frame);
  }

  /** Returns whether an earlier stay has ended. */
  #welcome({ stay, controlEnd }): boolean {
    const earlier = this.#join.stay;
    [this.#join.stay, this.#controlEnd] = [stay, controlEnd];
    if (same(earlier, stay) || same(earlier, NO_STAY)) return false;
    Object.assign(this.#read, { control: 0, data: 0 });
    this.peers.clear();
    this.#roster = [];
    this.#attempt = undefined;
    this.epochs.length = this.#seatKeys.length = 0;
    return true;
  }

  #drawNonce(): Bytes {
    this.#nonces.push({ nonce: randomBytes(16), drawnAt: Date.now() });
    return this.#nonces.at(-1)!.nonce;
  }

  #learn({ seat, card: sealed, details }): Peer {
    if (!this.peers.has(seat)) {
      const card = openCard(this.invite, sealed);
      const peer = { ...card, seat, aliveAfter: -Infinity, messageKeys: [] };
      this.peers.set(seat, { ...peer, details: openDetails(this.invite, card, details) });
    }
    return this.peers.get(seat)!;
  }

  #publish({ challenge }): void {
    const { publicKey: ek, secretKey: dk } = xWing.keygen(randomBytes(32));
    const keyNumber =
      this.#seatKeys.push({ ek, dk, drawnAt: Date.now(), handOverKeys: new Map() }) - 1;
    const claim = { memberId: this.card.id, keyNumber, challenge };
    const record = writeSeatKey(this.invite, claim, ek, this.signer, randomBytes(16));
    this.write('publish', { nonce: this.#drawNonce(), keyNumber, challenge, record });
  }

  #prepareToKeep(frame): void {
    const { seat, keyNumber, challenge } = frame;
    const peer = this.peers.get(seat)!;
    const { opening, pairKey } = this.openPair(frame);
    const signed = this.#nonces.findLast(({ nonce }) => join(challenge).indexOf(nonce) % 16 === 0);
    peer.aliveAfter = Math.max(peer.aliveAfter, signed?.drawnAt ?? -Infinity);
    peer.handing = { keyNumber, pairKey };
    this.write('open', { seat, opening });
  }

  #accept({ seat, purpose, opening }): void {
    const peer = this.peers.get(seat)!;
    const keyNumber = opening.readUInt16BE();
    const { ek, dk, handOverKeys } = this.#seatKeys[keyNumber]!;
    const pairing = { purpose, from: peer.id, to: this.card.id, ek, keyNumber };
    const pairKey = readOpening(this.invite, pairing, opening, peer.vk!, dk);
    if (purpose === 'handOver') handOverKeys.set(peer, pairKey);
    else peer.messageKeys = [pairKey, ...peer.messageKeys].slice(0, 2);
  }

  #begin({ attemptId, removed, added, order, ring: ringSeats, kemKeys, handOver }): void {
    const { invite, identity } = this;
    const serial = attemptId.readUInt32BE();
    check(serial > (this.#attempt?.serial ?? 0), 'serials rise');
    const kept = this.#roster.filter((seat) => !removed.some((it) => it.seat === seat));
    const joined = added.map((card) => this.#learn(card).seat);
    this.#roster = order.length > 0 ? order : [...kept, ...joined];
    const peerAt = (seat: number) => this.peers.get(seat)!;
    for (const { seat, kemKey } of kemKeys) peerAt(seat).ek = openKemKey(peerAt(seat), kemKey);

    const roster = this.#roster.map(peerAt);
    const ring: Peer[] = ringSeats.length > 0 ? ringSeats.map(peerAt) : roster;
    const memberIds = ring.map(({ id }) => id);
    check(roster.some(this.isSelf), 'the roster holds the own card');
    const attempt: Attempt = (this.#attempt = {
      serial,
      roster,
      ring,
      begunAt: Date.now(),
      round: 1,
    });
    if (ring !== roster) {
      check(
        !invite.isContributory && roster.every(({ details }) => details),
        'seats may be left out',
      );
      const isPart = new Set(ring).size === ring.length && ring.every((it) => roster.includes(it));
      check(isPart && ring.length < roster.length, 'the ring is a part of the roster');
      attempt.context = handOverContext(invite, attemptId, rosterDigest(roster), memberIds);
    }
    const position = ring.findIndex(this.isSelf);
    if (position < 0) return this.#take(handOver);
    if (attempt.context && ring.length === 1) return this.#hand(randomBytes(32));
    attempt.rounds = runRing({
      invite,
      identity,
      attemptId,
      memberIds,
      position,
      context: attempt.context,
      isNew: ring.every(({ details }) => details),
      random: freshRandomness(invite.commitment),
      kemKeyAt: (i) => (i === position ? identity.ek : ring[i]!.ek!),
      onSecret: (secret) => {
        if (ring === roster) this.unconfirmed = { roster, keys: new EpochKeys(secret) };
      },
    });
    this.#advance();
  }

  #answer(type: string, fields = {}): void {
    const { serial, round } = this.#attempt!;
    this.write(type, { serial, round, ...fields });
  }

  #advance(bundle?: Bundle): void {
    const attempt = this.#attempt!;
    if (bundle) attempt.round++;
    const step = bundle ? attempt.rounds!.next(bundle) : attempt.rounds!.next();
    if (!step.done) return this.#answer('submit', step.value);
    const { secret } = step.value;
    if (attempt.context && this.isSelf(attempt.ring[0]!)) return this.#hand(secret);
    this.#answer('done');
    if (attempt.context) attempt.seed = secret;
    else this.#enter(secret, attempt.begunAt);
  }

  #hand(seed: Bytes): void {
    const { roster, ring, context, begunAt } = this.#attempt!;
    const others = roster.filter((it) => !this.isSelf(it));
    const signOf = (peer: Peer) => (ring.includes(peer) ? begunAt : peer.aliveAfter);
    const unproven = others.filter((it) => !it.handing || Date.now() - signOf(it) > MAX_AGE_MS);
    if (unproven.length > 0) {
      return this.#answer('object', {
        verdicts: unproven.map(({ seat }) => ({ seat, verdict: 'unproven' })),
      });
    }
    const aliveAfter = Math.min(begunAt, ...others.map(signOf));
    const ageMs = Date.now() - aliveAfter;
    const { secret, epochId, slices } = hand(
      this.invite,
      context!,
      seed,
      ageMs,
      others.map(({ handing }) => handing!),
    );
    this.#answer('hand', { epochId, ageMs, slices: join(...slices) });
    this.#enter(secret, aliveAfter);
  }

  #take(handOver: Bytes): void {
    const { context, ring, begunAt, seed: ownSeed } = this.#attempt!;
    const pairKeyFor = (number: number) => this.#seatKeys[number]!.handOverKeys.get(ring[0]!)!;
    const { seed, secret, ageMs, keyNumber } = takeHandOver(
      this.invite,
      context!,
      handOver,
      pairKeyFor,
    );
    check(!ring.some(this.isSelf) || same(seed, ownSeed!), "the keeper handed on the ring's seed");
    this.#enter(secret, (ownSeed ? begunAt : this.#seatKeys[keyNumber]!.drawnAt) - ageMs);
  }

  #enter(secret: Bytes, aliveAfter: number): void {
    const attempt = this.#attempt!;
    for (const peer of attempt.roster) peer.aliveAfter = Math.max(peer.aliveAfter, aliveAfter);
    const keys = new EpochKeys(secret);
    this.epochs.push({ ...attempt, keys });
    this.#join.company = [...this.#join.company, keys.id.subarray(0, 8)].slice(-16);
  }
}
