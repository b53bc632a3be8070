// Sends and receives messages and files.
import { signal } from '@preact/signals';
import type { Member, Room, RoomMessage } from 'pq-conclave';
import { reasonOf } from '../failures.js';
import { type Delivery, type Envelope, Log, type Message } from './log.js';
import { Transfer } from './transfer.js';

export class Chat {
  readonly log = new Log();
  /** Whom this member writes to. It stays when that person goes, so nothing private turns public. */
  readonly recipient = signal<Member>();
  readonly #room: Room;

  constructor(room: Room, ended: AbortSignal) {
    this.#room = room;
    const envelopeOf = ({
      from,
      isPrivate,
    }: Pick<RoomMessage, 'from' | 'isPrivate'>): Envelope => ({
      from,
      isOwn: false,
      to: isPrivate ? room.self : undefined,
      time: new Date(),
    });
    room.on('message', (message) => {
      const { data: text } = message;
      if (typeof text === 'string') this.log.add({ kind: 'message', text, ...envelopeOf(message) });
    });
    room.on('stream', (incoming) => {
      // A stream with a topic belongs to some other app.
      if (incoming.topic !== undefined) return void incoming.stream.cancel();
      const transfer = new Transfer(incoming.metadata, incoming.size);
      this.log.add({ kind: 'file', transfer, ...envelopeOf(incoming) });
      void transfer.receive(incoming);
    });

    const askFirst = (event: Event): void => {
      if (this.unsent > 0) event.preventDefault();
    };
    addEventListener('beforeunload', askFirst, { signal: ended });
    ended.addEventListener('abort', () => {
      for (const line of this.log.lines.peek()) if (line.kind === 'file') line.transfer.discard();
    });
  }

  /** How many of this member's messages and files have not gone out. */
  get unsent(): number {
    return this.log.lines.value.filter((line) => {
      if (line.kind === 'notice' || !line.isOwn) return false;
      if (line.kind === 'file') return line.transfer.state.value.name === 'moving';
      return line.delivery?.value !== 'sent';
    }).length;
  }

  send(text: string, to: Member | undefined): void {
    const delivery = signal<Delivery>('sending');
    this.log.add({ kind: 'message', text, delivery, ...this.#ownEnvelope(to) });
    this.#room.send(text, { to: to && this.presentAs(to).id }).then(
      () => (delivery.value = 'sent'),
      (error: unknown) => (delivery.value = { failure: reasonOf(error) }),
    );
  }

  sendAgain(message: Message): void {
    this.log.remove(message);
    this.send(message.text, message.to);
  }

  sendFiles(files: Iterable<File>): void {
    const to = this.recipient.value;
    for (const file of files) {
      const transfer = new Transfer(file.name, file.size);
      this.log.add({ kind: 'file', transfer, ...this.#ownEnvelope(to) });
      if (this.#room.epoch.members.length === 1) transfer.stop('Not sent. Nobody else is here.');
      else void transfer.send(this.#room, file, to && this.presentAs(to).id);
    }
  }

  /** Someone who has reloaded has a new id, and the same fingerprint. */
  presentAs(member: Member): Member {
    const { epoch, self } = this.#room;
    const same = epoch.members.filter(
      ({ id, fingerprint }) => fingerprint === member.fingerprint && id !== self.id,
    );
    return same.find(({ id }) => id === member.id) ?? same[0] ?? member;
  }

  #ownEnvelope(to: Member | undefined): Envelope {
    return { from: this.#room.self, isOwn: true, to, time: new Date() };
  }
}
