// Watches a schedule from outside, and checks what the protocol promises.
import { deepEqual, equal, ok } from 'node:assert/strict';
import { toHex } from '../../src/base/bytes.js';

const labelOf = (data) => data.split(' ', 1)[0];

export class Witness {
  /** The ways in which a room may end under the faults so far. */
  fairEndings = new Set([undefined]);
  /** The fingerprints of the seats that someone has tried to remove. Their vanished seats go too. */
  targets = new Set();
  #world;
  /** By epoch id: the roster, safety code and key that its first member saw. */
  #epochs = new Map();
  #keys = new Set();
  #nonces = new Map();
  /** By label: who sent it to whom, and whom its sender knew to be out when it called send. */
  #sent = new Map();
  #pending = new Set();
  #breaches = [];
  #forms = {};

  constructor(world) {
    this.#world = world;
  }

  watch(client) {
    let card;
    let relay;
    client.gone = new Set();
    client.shown = new Set();
    client.ids = new Set();
    client.up = (frame) => {
      if (frame.type === 'join')
        [card, relay] = [toHex(frame.card.subarray(0, 16)), this.#world.restarts];
      if (frame.type === 'send') this.#noteSend(card, relay, frame);
      return client.fault?.(frame);
    };
    void client.joined.then(() => {
      if (!client.room) return;
      if (client.isIn) this.#noteEpoch(client, client.room.epoch);
      client.room.on('epoch', (epoch) => this.#noteEpoch(client, epoch));
      client.room.on(
        'leave',
        ({ member, reason }) => reason === 'lost' || client.gone.add(member.id),
      );
    });
  }

  /** `text` starts with a label: the sender's name, a slash and a rising number. */
  async send(client, text, to = undefined) {
    const message = {
      from: client,
      to,
      text,
      gone: new Set(client.gone),
      hasFailed: false,
      roster: client.room.epoch.members,
      /** Those who were in every epoch that it can have been sent under. */
      throughout: client.room.epoch.members,
      company: this.#world.clients.filter(({ room }) =>
        room?.epoch.members.some(({ id }) => id === client.room.self.id),
      ),
    };
    this.#sent.set(labelOf(text), message);
    const stop = client.room.on('epoch', ({ members }) => {
      message.throughout = message.throughout.filter(({ id }) =>
        members.some((it) => it.id === id),
      );
    });
    await this.track(client.room.send(text, { to }), () => (message.hasFailed = true));
    stop();
    return text;
  }

  remove(client, member, ban = false) {
    const name = ban ? member.fingerprint : member.id;
    this.fairEndings.add('removed').add('refused');
    client.gone.add(name);
    this.targets.add(member.fingerprint);
    const check = ({ members }) => {
      if (members.some((it) => [it.id, it.fingerprint].includes(name)))
        this.breach('A removed seat stayed');
    };
    return this.track(client.room.remove(member.id, { ban }).then(check));
  }

  breach(text) {
    this.#breaches.push(text);
  }

  async track(promise, onFailure = () => {}) {
    this.#pending.add(promise);
    await promise.catch((error) => {
      onFailure();
      if (error.name !== 'ConclaveError') this.breach(error.stack);
    });
    this.#pending.delete(promise);
  }

  checkDelivered(survivors, texts) {
    survivors.forEach((client, own) => {
      for (const text of texts.filter((_, sender) => sender !== own)) {
        ok(client.texts.includes(text), `${client.name} lacks ${text}, sent after the faults`);
      }
    });
  }

  /** Whoever held the key of a message from a survivor has it, or with `mayLose`, was told of a gap. */
  checkNothingVanished(survivors, mayLose) {
    const everReceived = this.#world.clients.flatMap(({ events }) => events.message);
    const epochOf = new Map(everReceived.map(({ data, epoch }) => [labelOf(data), epoch]));
    for (const client of survivors) {
      const got = new Set(client.texts.map(labelOf));
      const { gap } = client.events;
      for (const [label, message] of this.#sent) {
        const { from, to, hasFailed, text, roster, throughout, company } = message;
        if (from === client || got.has(label) || !survivors.includes(from)) continue;
        const isThere = ({ id }) => client.ids.has(id);
        // A long message may begin before a newcomer's first epoch, and end in it.
        if (text.length > 1000 && !roster.some(isThere)) continue;
        const wasMeant = to
          ? client.ids.has(to) && !hasFailed && !mayLose
          : (epochOf.get(label)?.members ?? (hasFailed ? [] : throughout)).some(isThere);
        const wasTold = gap.some((it) => !it.from || it.from.name === from.name);
        // One who has yet to meet the sender may be set aside as the epoch is made, and never hold it.
        const wasSetAside = !company.includes(client) && !client.shown.has(epochOf.get(label)?.id);
        ok(!wasMeant || ((mayLose || wasSetAside) && wasTold), `${client.name} never got ${label}`);
      }
      if (!mayLose) equal(client.ids.size, 1, `${client.name} lost its id`);
    }
  }

  checkEnd() {
    const { clients, clock, hub } = this.#world;
    deepEqual(this.#breaches, []);
    equal(this.#pending.size, 0, 'A call never settled');
    deepEqual([hub.roomCount, clock.pendingTimers], [0, 0], 'A room or a timer is left');
    for (const client of clients) {
      this.#checkMessages(client);
      const ending = client.events.close[0] ?? client.joinError;
      const isFair = this.fairEndings.has(ending?.code) || client.mayEnd?.(ending);
      ok(isFair, `${client.name} ended with ${ending?.code}: ${ending?.message}`);
      // A member rides these out by taking a new seat, which would hide a fault on either side.
      const fault = client.events.warning.find(
        ({ code, cause }) =>
          (code === 'protocol-violation' && !this.fairEndings.has(code)) ||
          cause instanceof TypeError ||
          cause instanceof RangeError,
      );
      ok(!fault, `${client.name} was warned: ${fault?.message} ${fault?.cause?.stack ?? ''}`);
    }
  }

  coverage() {
    const count = (event, matches = () => true) =>
      this.#world.clients.flatMap(({ events }) => events[event]).filter(matches).length;
    const warnings = (code) => count('warning', (error) => error.code === code);
    return {
      epochs: this.#epochs.size,
      handedEpochs: count('epoch', ({ ring, members }) => ring.length < members.length),
      partialRings: count(
        'epoch',
        ({ ring, members }) => ring.length > 1 && ring.length < members.length,
      ),
      messages: count('message'),
      ...Object.fromEntries(
        ['old', 'signed', 'tagged', 'private'].map((form) => [form, this.#forms[form] ?? 0]),
      ),
      absences: count('presence'),
      gaps: count('gap'),
      failedHandshakes: warnings('handshake-failed'),
      removals: count('close', (error) => error?.code === 'removed'),
    };
  }

  /** A key belongs to one card in one epoch, and the first four bytes are the nonce. */
  #noteSend(card, relay, { form = 'old', serial = 0, message }) {
    this.#forms[form] = (this.#forms[form] ?? 0) + 1;
    if (form === 'opening') return;
    // An old message may be sent again, but only unchanged or under another epoch.
    const nonce = `${card}/${form === 'old' ? `${relay}/${serial}` : ''}/${toHex(message.subarray(0, 4))}`;
    const tag = toHex(message.subarray(-16));
    if ((this.#nonces.get(nonce) ?? tag) !== tag) this.breach('A nonce was used twice');
    this.#nonces.set(nonce, tag);
  }

  #noteEpoch(client, epoch) {
    client.shown.add(epoch.id);
    client.ids.add(client.room.self.id);
    client.onEpoch?.(epoch);
    const key = toHex(epoch.exportKey('witness', 16));
    const view = `${epoch.members.map(({ id }) => id)} ${epoch.ring.map(({ id }) => id)} ${epoch.safetyCode} ${key}`;
    if (!this.#epochs.has(epoch.id)) {
      if (this.#keys.has(key)) this.breach('Two epochs share a key');
      this.#keys.add(key);
      this.#epochs.set(epoch.id, view);
    }
    if (this.#epochs.get(epoch.id) !== view) this.breach(`${client.name} disagrees`);
  }

  #checkMessages(client) {
    const latest = new Map();
    const [first] = client.events.epoch;
    for (const { from, data, epoch, isPrivate } of client.events.message) {
      const label = labelOf(data);
      const [name, number] = label.split('/');
      const { to, text, gone } = this.#sent.get(label);
      equal(from.name, name, 'A message has the wrong sender');
      ok(data === text, `${label} was altered`);
      ok(isPrivate ? client.ids.has(to) : !to, `${client.name} got ${label}, which was not for it`);
      // A dishonest relay can swap a private message with one for everyone.
      const lane = `${name} ${isPrivate}`;
      ok(
        !(latest.get(lane) >= Number(number)),
        `${client.name} got ${label} twice or out of order`,
      );
      latest.set(lane, Number(number));
      ok(
        client.shown.has(epoch.id) || epoch.number <= first.number,
        `${label} came under an epoch that was not announced`,
      );
      const isOut = ({ id, fingerprint }) => gone.has(id) || gone.has(fingerprint);
      ok(!epoch.members.some(isOut), `A member that was out holds the key of ${label}`);
    }
  }
}
