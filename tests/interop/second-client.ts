// A second implementation of a member in wire version 2: what it makes of messages, streams and notices.
import { randomBytes } from '@noble/hashes/utils.js';
import { type Burst, openBurst, type Piece, Sequence } from './bursts.js';
import { SecondCall } from './call.js';
import { fingerprintText } from './credentials.js';
import { KIND } from './epoch.js';
import { type Bytes, hex, isRefusal, join, NOTHING, same } from './notation.js';
import {
  fromBoard,
  NO_RULES,
  readNewNotice,
  type Rules,
  toBoard,
  writeNewNotice,
} from './notices.js';
import { type Epoch, type Peer, type SeatOptions, SecondSeat } from './second-seat.js';
import { Sender, type SendOptions } from './sender.js';
import { Download, type Part, readPart, writePart } from './streams.js';

function entry<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  if (!map.has(key)) map.set(key, make());
  return map.get(key)!;
}

export class SecondClient {
  readonly seat: SecondSeat;
  readonly messages: { from: string; data: string | Bytes; topic: string; isPrivate: boolean }[] =
    [];
  /** The ids of the senders whose messages were missing or did not open. A new stay names none. */
  readonly gaps: (string | undefined)[] = [];
  readonly notices: ReturnType<typeof readNewNotice>[] = [];
  /** By the sender's id and the stream's. */
  readonly downloads = new Map<string, Download>();
  /** What receivers have said of this member's streams. */
  readonly receipts: (Part & { from: string })[] = [];
  /** Stands for a dishonest relay: gives the frames to read in place of one `deliver`. */
  tamper = (frame): unknown[] => [frame];

  readonly #sequences = new Map<string, Sequence>();
  readonly #sender: Sender;
  readonly #asked = new Set<Peer>();
  readonly #hosts = new Set<Peer>();
  #call?: SecondCall;

  constructor(options: SeatOptions) {
    this.seat = new SecondSeat(options, (frame) => this.#receive(frame));
    this.#sender = new Sender(this.seat);
  }

  get id(): string {
    return hex(this.seat.card.id);
  }

  get epoch(): Epoch {
    return this.seat.epoch!;
  }

  get members() {
    return this.epoch.roster.map(({ id, name, fingerprint, details }) => ({
      id: hex(id),
      name,
      fingerprint: fingerprintText(fingerprint),
      metadata: details?.metadata,
    }));
  }

  send = (data: string | Bytes, options?: SendOptions) => this.#sender.send(data, options);
  seal = (data: string | Bytes, options?: SendOptions) => this.#sender.seal(data, options);
  transmit = (fields) => this.#sender.transmit(fields);

  joinCall(): SecondCall {
    return (this.#call = new SecondCall(this.seat));
  }

  /** It does not wait for receipts, so the stream must fit the window. */
  async sendParts(parts: Part[], options?: SendOptions): Promise<void> {
    for (const part of parts) await this.send(writePart(part), { ...options, kind: KIND.stream });
  }

  /** Only issues the notice: of all the rules, this client heeds only the host's approvals. */
  post(rules: Partial<Rules>): void {
    const { invite, identity } = this.seat;
    const notice = writeNewNotice(invite, identity, { ...NO_RULES, ...rules }, randomBytes(32));
    this.seat.write('post', { notice: toBoard(invite, notice) });
  }

  #receive(frame): void {
    const { type, purpose } = frame;
    const { invite, peers } = this.seat;
    if (frame.endsStay) this.#beginStay();
    this.#sender.receive(frame);
    this.#call?.receive(frame);
    if (type === 'deliver') for (const it of this.tamper(frame)) this.#open(it);
    if (type === 'seatKey' && purpose === 'hostProof') {
      // This fails unless the seat signed its key.
      this.seat.openPair(frame);
      const peer = peers.get(frame.seat)!;
      if (same(peer.fingerprint, invite.host ?? NOTHING)) this.#hosts.add(peer);
    }
    if (type === 'attempt') {
      for (const { seat } of frame.removed) this.#cutStreamsOf(hex(peers.get(seat)!.id));
    }
    if (type === 'ask') for (const { seat } of frame.cards) this.#asked.add(peers.get(seat)!);
    for (const record of type === 'board' ? frame.notices : []) {
      this.notices.push(readNewNotice(invite, fromBoard(invite, record)));
    }
    if (type === 'ask' || type === 'board') this.#giveVerdicts();
  }

  #beginStay(): void {
    this.#sender.beginStay();
    this.#asked.clear();
    this.#hosts.clear();
    this.gaps.push(undefined);
    this.#cutStreamsOf('');
  }

  #giveVerdicts(): void {
    const { invite, card } = this.seat;
    const lists = (rules: Rules, id: Bytes) => rules.approved.some((it) => same(it, id));
    const isApproved = (id: Bytes) =>
      this.notices.some((it) => lists(it, card.id) && lists(it, id));
    const verdicts = [...this.#asked].map((peer) => {
      const isIn = !invite.hostAdmits || isApproved(peer.id);
      return {
        seat: peer.seat,
        verdict: this.#hosts.has(peer) ? 'host' : isIn ? 'admitted' : 'undecided',
      };
    });
    if (verdicts.length > 0) this.seat.write('verdict', { verdicts });
  }

  #open(frame): void {
    const { roster, keys } = this.seat.epochs.find(({ serial }) => serial === frame.serial)!;
    const { id, vk, messageKeys: pairKeys } = roster.find(({ seat }) => seat === frame.seat)!;
    const from = hex(id);
    let burst: Burst;
    try {
      burst = openBurst(frame, { burstKey: keys.burstKey(id), vk: vk!, pairKeys });
    } catch (error) {
      if (!isRefusal(error)) throw error;
      return this.#noteGap(from);
    }
    const sequence = entry(this.#sequences, `${from} ${burst.isPrivate}`, () => new Sequence());
    const shared = this.seat.epochs.find((it) =>
      it.roster.some(({ seat }) => seat === frame.seat),
    )!;
    for (const message of sequence.take(burst, shared.serial)) {
      if (message === 'gap') this.#noteGap(from);
      else this.#show(from, message, burst.isPrivate);
    }
  }

  #show(from: string, { kind, topic, data }: Piece, isPrivate: boolean): void {
    const about = { from, topic: join(topic).toString(), isPrivate };
    if (kind === KIND.text) this.messages.push({ ...about, data: join(data).toString() });
    if (kind === KIND.bytes) this.messages.push({ ...about, data: Uint8Array.from(data) });
    if (kind !== KIND.stream) return;
    const part = readPart(data);
    const key = `${from} ${part.id}`;
    const download = this.downloads.get(key);
    if (part.part === 'start') {
      this.downloads.set(key, new Download(part));
    } else if (['read', 'received', 'decline'].includes(part.part)) {
      if (isPrivate) this.receipts.push({ ...part, from });
    } else if (download?.state === 'open') {
      download.take(part);
      const answer = ({ open: 'read', whole: 'received', 'cut off': 'decline' } as const)[
        download.state
      ];
      void this.sendParts([{ part: answer, id: part.id, offset: download.length }], { to: from });
    }
  }

  #noteGap(from: string): void {
    this.gaps.push(from);
    this.#cutStreamsOf(from);
  }

  #cutStreamsOf(from: string): void {
    for (const [key, download] of this.downloads) {
      if (key.startsWith(from) && download.state === 'open') download.state = 'cut off';
    }
  }
}
