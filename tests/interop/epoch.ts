// What derives from an epoch's secret, and the messages and notices of docs/protocol/version-1.md.
import { ml_dsa65 } from '@noble/post-quantum/ml-dsa.js';
import { fingerprintOf, type Identity, type Invite } from './credentials.js';
import { kemKeyHash, signingKeyHash } from './credentials.js';
import { type Bytes, bytes, check, H, join, list, open, PREFIX } from './notation.js';
import { Reader, same, seal, u32, u8 } from './notation.js';

export const KIND = { text: 0, bytes: 1, notice: 2, stream: 4 };
const MESSAGE = { context: join(`${PREFIX}message`) };
const NOTICE = { context: join(`${PREFIX}notice`) };

interface Sender {
  nonce: Bytes;
}
interface Content {
  sequence: number;
  firstSequence: number;
  epochsBack: number;
  kind: number;
  data: Bytes;
}
interface Rules {
  removed: Bytes[];
  locked: boolean;
  allowed: Bytes[];
}

export class EpochKeys {
  constructor(readonly secret: Bytes) {}

  get id(): Bytes {
    return H('epoch id', [this.secret]);
  }

  get safetyCode(): string[] {
    return this.#digits('safety code', 6);
  }

  get longSafetyCode(): string[] {
    return this.#digits('long safety code', 12);
  }

  burstKey(memberId: Bytes): Bytes {
    return H('burst key', [this.secret, memberId]);
  }

  exportKey(label: string, length: number): Bytes {
    return H('export', [this.secret, label], length);
  }

  messageKey(sender: Sender): Bytes {
    return H('message key', [this.secret, sender.nonce]);
  }

  sealMessage(sender: Sender, content: Content, sk: Bytes, rnd: Bytes): Bytes {
    const { sequence, firstSequence, epochsBack, kind, data } = content;
    const fields = join(u32(firstSequence), u32(epochsBack), u8(kind));
    const digest = this.#digest(sender, join(u32(sequence), fields), data);
    const signature = ml_dsa65.sign(digest, sk, { ...MESSAGE, extraEntropy: rnd });
    const plain = join(fields, bytes(data), bytes(signature));
    return join(u32(sequence), bytes(seal(this.messageKey(sender), sequence, plain)));
  }

  openMessage(sender: Sender, message: Bytes, vk: Bytes): { kind: number; data: Buffer } {
    const outer = new Reader(message);
    const sequence = outer.u32();
    const inner = new Reader(open(this.messageKey(sender), sequence, outer.bytes()));
    const header = join(u32(sequence), inner.take(9));
    const data = inner.bytes();
    const digest = this.#digest(sender, header, data);
    check(ml_dsa65.verify(inner.bytes(), digest, vk, MESSAGE), 'the sender signed it');
    inner.end();
    outer.end();
    return { kind: header.at(-1)!, data };
  }

  #digits(label: string, length: number): string[] {
    const digest = Buffer.from(H(label, [this.secret], 5 * length));
    return Array.from({ length }, (_, i) =>
      String(digest.readUIntBE(5 * i, 5) % 100_000).padStart(5, '0'),
    );
  }

  #digest(sender: Sender, header: Bytes, data: Bytes): Bytes {
    return H('message', [this.id, sender.nonce, header, data], 64);
  }
}

const noticeDigest = (invite: Invite, rules: Bytes) => H('notice', [invite.roomId, rules], 64);

export function writeNotice(invite: Invite, issuer: Identity, rules: Rules, rnd: Bytes): Bytes {
  const encoded = join(list(rules.removed), u8(Number(rules.locked)), list(rules.allowed));
  const options = { ...NOTICE, extraEntropy: rnd };
  const signature = ml_dsa65.sign(noticeDigest(invite, encoded), issuer.sk, options);
  return join(bytes(encoded), kemKeyHash(issuer.ek), bytes(issuer.vk), bytes(signature));
}

export function readNotice(invite: Invite, data: Bytes): Rules & { issuer: Bytes } {
  const notice = new Reader(data);
  const encoded = notice.bytes();
  const ekHash = notice.take(32);
  const vk = notice.bytes();
  const digest = noticeDigest(invite, encoded);
  check(ml_dsa65.verify(notice.bytes(), digest, vk, NOTICE), 'the issuer signed the notice');
  notice.end();
  const issuer = fingerprintOf(ekHash, signingKeyHash(vk));
  check(same(issuer, invite.host ?? issuer), 'the issuer is the host');

  const rules = new Reader(encoded);
  const item = () => rules.take(32);
  const read = {
    issuer,
    removed: rules.list(item),
    locked: rules.flag(),
    allowed: rules.list(item),
  };
  rules.end();
  return read;
}
