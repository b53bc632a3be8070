import { encodeText } from '../base/bytes.js';
import { checkOptionalFunction, checkOptions, checkString, wrongType } from '../base/checks.js';
import type { Clock } from '../base/clock.js';
import { ConclaveError, type Member } from '../base/errors.js';
import { required } from '../base/globals.js';
import { KIND, MAX_MESSAGE_BYTES } from '../messaging/kinds.js';
import { checkSignal, toBytes, toData, toMetadata, toTopic } from './arguments.js';
import type { Driver } from './driver.js';
import { OBSERVE } from './events.js';
import { ASK_FOR_PERMIT, FOLLOW_KEYS, LANES_TAKEN } from './key-followers.js';
import type { Epoch, Room, RoomEvents, RoomStatus, SendOptions } from './types.js';

/** `send` is often given to `map` or `forEach`, whose index is no mistake of the caller's. */
function readSendOptions(options: unknown): SendOptions {
  if (options === undefined || typeof options === 'number') return {};
  checkOptions('The options of send', options, ['to', 'topic']);
  return options as SendOptions;
}

function readReceiver(options: SendOptions): string | undefined {
  if (options.to !== undefined) checkString('to', options.to);
  return options.to;
}

function readSource(source: unknown): {
  stream: ReadableStream<unknown>;
  size: number | undefined;
} {
  if (source instanceof required('ReadableStream')) {
    if (source.locked)
      throw new ConclaveError('invalid-argument', 'The stream is locked to another reader');
    return { stream: source, size: undefined };
  }
  const expected = 'a Blob, a ReadableStream or bytes';
  const blob =
    source instanceof Blob ? source : new Blob([toBytes('A stream', source, expected) as BlobPart]);
  return { stream: blob.stream(), size: blob.size };
}

/** The public face of a room: it checks arguments, and shows nothing else. */
export function createRoom(driver: Driver, clock: Clock): Room {
  const { machine, events, streams } = driver;
  const shown = (): NonNullable<Driver['shown']> => {
    if (driver.shown) return driver.shown;
    throw new ConclaveError('closed', 'The room has had no epoch');
  };

  const room: Room = {
    get epoch(): Epoch {
      return shown().epoch;
    },
    get self(): Member {
      return shown().self;
    },
    get status(): RoomStatus {
      return machine.statusAt(clock.now());
    },
    get locked(): boolean {
      return machine.isLocked;
    },
    get rules(): string | undefined {
      return machine.rules;
    },

    on<Name extends keyof RoomEvents>(
      name: Name,
      listener: (event: RoomEvents[Name]) => void,
    ): () => void {
      const stop = events.on(name, listener);
      if (name === 'stream') queueMicrotask(() => streams.offerUnclaimed());
      return stop;
    },

    subscribe(topic, listener): () => void {
      checkString('topic', topic);
      toTopic(topic);
      return events.subscribe(topic, listener);
    },

    async send(message, given): Promise<void> {
      const options = readSendOptions(given);
      const [to, topic] = [readReceiver(options), toTopic(options.topic)];
      const content = toData('A message', message);
      const isText = typeof content === 'string';
      const data = isText ? encodeText(content) : content;
      if (data.length > MAX_MESSAGE_BYTES) {
        const text = `A message may take ${MAX_MESSAGE_BYTES} bytes, and this takes ${data.length}. Use sendStream`;
        throw new ConclaveError('message-too-large', text);
      }
      await driver.call({
        type: 'send',
        message: { kind: isText ? KIND.text : KIND.bytes, topic, to, data },
      });
    },

    async sendStream(source, options = {}): Promise<void> {
      checkOptions('The options of sendStream', options, [
        'to',
        'topic',
        'metadata',
        'signal',
        'onProgress',
      ]);
      const { signal, onProgress } = options;
      const [to, topic, metadata] = [
        readReceiver(options),
        toTopic(options.topic),
        toMetadata(options.metadata),
      ];
      checkSignal(signal);
      checkOptionalFunction('onProgress', onProgress);
      const { stream, size } = readSource(source);
      const { epoch, self } = shown();
      const receivers = epoch.members.filter(({ id }) => id !== self.id && id === (to ?? id));
      await streams.send(stream, { to, topic, metadata, signal, onProgress, size, receivers });
    },

    rekey: (): Promise<Epoch> => driver.call({ type: 'rekey' }),

    async remove(memberId, given): Promise<Epoch> {
      const options = typeof given === 'number' ? {} : (given ?? {});
      checkString('memberId', memberId);
      checkOptions('The options of remove', options, ['ban']);
      const { ban = false }: { ban?: unknown } = options;
      if (typeof ban !== 'boolean') throw wrongType('ban', 'a boolean', ban);
      return driver.call({ type: 'remove', memberId, ban });
    },

    async lock(): Promise<void> {
      await driver.call({ type: 'lock' });
    },

    async unlock(): Promise<void> {
      await driver.call({ type: 'unlock' });
    },

    leave: (): Promise<void> => driver.call({ type: 'leave' }),
  };
  return Object.freeze(
    Object.defineProperties(room, {
      [FOLLOW_KEYS]: { value: driver.follow.bind(driver) },
      [LANES_TAKEN]: { value: new WeakMap() },
      [OBSERVE]: { value: events.observe.bind(events) },
      [ASK_FOR_PERMIT]: { value: driver.askForPermit.bind(driver) },
    }),
  );
}
