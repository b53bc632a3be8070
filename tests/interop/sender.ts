// "Sequences" and "Sending" in docs/protocol/messages.md, from the sender's side.
import { type Burst, type Form, sealBurst } from './bursts.js';
import { KIND } from './epoch.js';
import { type Bytes, hex, join, NOTHING } from './notation.js';
import type { Peer, SecondSeat } from './second-seat.js';

export interface SendOptions {
  form?: Form;
  /** A member id. */
  to?: string;
  topic?: string;
  kind?: number;
  /** Replaces fields of the burst, as a dishonest member might. */
  burst?: Partial<Burst>;
}

interface Message extends SendOptions {
  data: string | Bytes;
  sequence: number;
  /** Takes the fields of its `send` frame, each time that it is sealed. */
  onSealed(fields, undo: () => void): void;
}

export class Sender {
  readonly #seat: SecondSeat;
  /** By the receiver's id, or '' for everyone. */
  readonly #next = new Map<string, number>();
  readonly #waiting: Message[] = [];
  readonly #pairKeys = new Map<Peer, Bytes>();
  readonly #fetching = new Set<number>();
  /** The frames after number `#accepted`, in order. */
  readonly #untaken: { onTaken?: () => void; undo?: () => void }[] = [];
  #accepted = 0;
  #closedSerial = 0;
  /** The last epoch that it sent to everyone under. Its serial is 0 once that stay has ended. */
  #mark?: { serial: number; firstSequence: number; earlierSerial: number };
  #counter = 0;

  constructor(seat: SecondSeat) {
    this.#seat = seat;
  }

  /** Resolves once the relay has the message, however often it has to be sealed. */
  send(data: string | Bytes, options: SendOptions = {}): Promise<void> {
    return new Promise((onTaken) => {
      this.#queue(data, options, (fields, undo) => this.#write(fields, { onTaken, undo }));
    });
  }

  /** Gives the fields of a `send` frame, and does not send it. */
  seal(data: string | Bytes, options: SendOptions = {}) {
    return new Promise((resolve) => this.#queue(data, options, resolve));
  }

  /** Sends such fields once, and resolves if the relay takes them. */
  transmit(fields): Promise<void> {
    return new Promise((onTaken) => this.#write(fields, { onTaken }));
  }

  /** Receivers drop what the last relay did deliver, so all that it left unconfirmed goes again. */
  beginStay(): void {
    this.#goBack();
    this.#pairKeys.clear();
    [this.#accepted, this.#closedSerial] = [0, 0];
    if (this.#mark) this.#mark = { ...this.#mark, serial: 0 };
  }

  receive(frame): void {
    const { type, accepted } = frame;
    if (['acknowledge', 'again', 'welcome'].includes(type)) {
      for (const { onTaken } of this.#untaken.splice(0, accepted - this.#accepted)) onTaken?.();
      this.#accepted = accepted;
      if (type !== 'acknowledge') this.#goBack();
    }
    if (type === 'again') this.#closedSerial = Math.max(this.#closedSerial, frame.closedSerial);
    if (type === 'welcome') this.#fetching.clear();
    if (type === 'seatKey' && frame.purpose === 'messages') this.#openPair(frame);
    this.#flush();
  }

  #queue(data: string | Bytes, options: SendOptions, onSealed: Message['onSealed']): void {
    const sequence = this.#next.get(options.to ?? '') ?? 0;
    this.#next.set(options.to ?? '', sequence + 1);
    this.#waiting.push({ ...options, data, sequence, onSealed });
    this.#flush();
  }

  #flush(): void {
    const { epoch, isCaughtUp } = this.#seat;
    if (!isCaughtUp || !epoch || epoch.serial <= this.#closedSerial) return;
    while (this.#waiting.length > 0 && this.#untaken.length < 32) {
      const [message, mark] = [this.#waiting[0]!, this.#mark];
      const fields = this.#sealNow(message);
      if (!fields) return;
      this.#waiting.shift();
      message.onSealed(fields, () => {
        this.#waiting.unshift(message);
        // A burst that the relay did not take was sent under no epoch.
        this.#mark = mark;
      });
    }
  }

  /** Gives nothing while a pair key is missing, and asks for what it needs to open that. */
  #sealNow({ data, sequence, to, topic = '', ...options }: Message) {
    const { form = to ? 'private' : 'signed' } = options;
    const { kind = typeof data === 'string' ? KIND.text : KIND.bytes } = options;
    const { roster, serial, keys } = this.#seat.epoch!;
    const receivers = roster.filter((it) => (to ? hex(it.id) === to : !this.#seat.isSelf(it)));
    const paired = form === 'signed' ? [] : receivers;
    const unpaired = paired.filter((it) => !this.#pairKeys.has(it));
    for (const { seat } of unpaired) {
      if (!this.#fetching.has(seat)) this.#seat.write('fetch', { seats: [seat] });
      this.#fetching.add(seat);
    }
    if (unpaired.length > 0) return undefined;

    if (!to && this.#mark?.serial !== serial) {
      this.#mark = { serial, firstSequence: sequence, earlierSerial: this.#mark?.serial ?? 0 };
    }
    const { firstSequence, earlierSerial } = to
      ? { firstSequence: 0, earlierSerial: 0 }
      : this.#mark!;
    const pieces = [
      { kind, topic: join(topic), data: join(data), offset: 0, total: join(data).length },
    ];
    const burst = { isPrivate: to !== undefined, sequence, firstSequence, earlierSerial, pieces };
    const sealed = sealBurst(
      form,
      { ...burst, ...options.burst },
      {
        burstKey: keys.burstKey(this.#seat.card.id),
        counter: this.#counter++,
        signer: this.#seat.signer,
        pairKeys: paired.map((it) => this.#pairKeys.get(it)!),
      },
    );
    return { serial, form, to: form === 'private' ? receivers[0]!.seat : 0, ...sealed };
  }

  #openPair(frame): void {
    if (!this.#fetching.delete(frame.seat)) return;
    const peer = this.#seat.peers.get(frame.seat)!;
    const { opening: message, pairKey } = this.#seat.openPair(frame);
    this.#pairKeys.set(peer, pairKey);
    const { serial } = this.#seat.epoch!;
    this.#write(
      { serial, form: 'opening', to: peer.seat, tags: NOTHING, message },
      { undo: () => this.#pairKeys.delete(peer) },
    );
  }

  #write(fields, outcomes: { onTaken?: () => void; undo?: () => void }): void {
    this.#seat.write('send', { ...fields, number: this.#accepted + this.#untaken.push(outcomes) });
  }

  #goBack(): void {
    for (const { undo } of this.#untaken.splice(0).reverse()) undo?.();
  }
}
