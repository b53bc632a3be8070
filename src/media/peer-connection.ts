// An RTCPeerConnection that puts a transform on every sender and receiver in the task that creates
// it. The guards are against mistakes: a script in the page can always open a connection of its own.
import { ConclaveError } from '../base/errors.js';
import { createTurns } from '../base/turns.js';
import { CodecPreferences } from './codec-preferences.js';
import type { PayloadTypes } from './messages.js';
import {
  checkCodec,
  checkDescription,
  midsLedByUsableCodecs,
  payloadTypesIn,
  sendablePayloadTypes,
} from './negotiation.js';

export type Endpoint = RTCRtpSender | RTCRtpReceiver;

export interface ConnectionOwner {
  transformFor(endpoint: Endpoint): RTCRtpScriptTransform;
  /** Nothing if the worker has confirmed that the endpoint's transform is attached. */
  attaching(endpoint: Endpoint): Promise<void> | undefined;
  negotiated(endpoint: Endpoint, payloadTypes: PayloadTypes): void;
  /** The app is being told of new media on this receiver. */
  reassigned(receiver: RTCRtpReceiver): void;
  released(endpoint: Endpoint): void;
  closed(): void;
}

/** Without this flag, Chromium lets media pass unchanged unless a transform is set at once. */
export function holdingMedia(configuration: RTCConfiguration | undefined): RTCConfiguration {
  return { ...configuration, encodedInsertableStreams: true } as RTCConfiguration;
}

function refuseChange(): never {
  const text = "An encrypted connection's transforms cannot be replaced or bypassed";
  throw new ConclaveError('invalid-argument', text);
}

function lockTransform(endpoint: Endpoint, transform: RTCRtpScriptTransform): void {
  endpoint.transform = transform;
  Object.defineProperty(endpoint, 'transform', { get: () => transform, set: refuseChange });
  if ('createEncodedStreams' in endpoint) {
    Object.defineProperty(endpoint, 'createEncodedStreams', { value: refuseChange });
  }
}

class Guard {
  readonly #connection: RTCPeerConnection;
  readonly #owner: ConnectionOwner;
  readonly #guarded = new WeakMap<RTCRtpTransceiver, CodecPreferences>();
  readonly #present = new Set<RTCRtpTransceiver>();

  constructor(connection: RTCPeerConnection, owner: ConnectionOwner) {
    this.#connection = connection;
    this.#owner = owner;
  }

  /** Runs after anything that can create or remove a transceiver. */
  sweep(): void {
    const connection = this.#connection;
    if (connection.signalingState === 'closed') return;
    const transceivers = new Set(connection.getTransceivers());
    for (const known of this.#present) if (!transceivers.has(known)) this.#release(known);
    try {
      for (const transceiver of transceivers) this.#protect(transceiver);
    } catch (cause) {
      connection.close();
      const text = 'The browser would not encrypt a track, so its connection has been closed';
      throw new ConclaveError('unsupported-platform', text, { cause });
    }
  }

  /** Nothing if every transform is known to be attached. */
  attaching(): Promise<unknown> | undefined {
    const waits = [...this.#present]
      .flatMap(({ sender, receiver }) => [sender, receiver])
      .flatMap((endpoint) => this.#owner.attaching(endpoint) ?? []);
    return waits.length > 0 ? Promise.all(waits) : undefined;
  }

  prepareAnswer(): void {
    const { signalingState, remoteDescription } = this.#connection;
    if (signalingState !== 'have-remote-offer') return;
    const acceptable = midsLedByUsableCodecs(remoteDescription?.sdp ?? '');
    for (const transceiver of this.#present) {
      const list = acceptable.some((mid) => mid === transceiver.mid) ? 'none' : 'usable';
      this.#guarded.get(transceiver)?.setDefault(list);
    }
  }

  /** Frames bear the payload types of the description that their receiver wrote. */
  sharePayloadTypes(): void {
    const { localDescription, remoteDescription } = this.#connection;
    const incoming = payloadTypesIn(localDescription?.sdp ?? '');
    const outgoing = payloadTypesIn(remoteDescription?.sdp ?? '');
    for (const { mid, sender, receiver } of this.#present) {
      if (mid === null) continue;
      const ours: PayloadTypes = incoming.get(mid) ?? new Map();
      this.#owner.negotiated(sender, sendablePayloadTypes(outgoing.get(mid) ?? new Map(), ours));
      this.#owner.negotiated(receiver, ours);
    }
  }

  releaseAll(): void {
    for (const transceiver of this.#present) this.#release(transceiver);
  }

  #protect(transceiver: RTCRtpTransceiver): void {
    if (this.#guarded.has(transceiver)) return;
    const { sender, receiver } = transceiver;
    this.#present.add(transceiver);
    lockTransform(sender, this.#owner.transformFor(sender));
    lockTransform(receiver, this.#owner.transformFor(receiver));
    // Tones are sent as packets of their own, which no transform sees.
    Object.defineProperty(sender, 'dtmf', { value: null });
    this.#guarded.set(transceiver, new CodecPreferences(transceiver));
  }

  #release(transceiver: RTCRtpTransceiver): void {
    this.#present.delete(transceiver);
    this.#owner.released(transceiver.sender);
    this.#owner.released(transceiver.receiver);
  }
}

type Method = (...args: unknown[]) => unknown;

/** Puts `around` in the place of a method, if the browser has it, whichever overload is used. */
function wrap(
  connection: RTCPeerConnection,
  name: string,
  around: (invoke: Method, args: unknown[]) => unknown,
): void {
  const method: unknown = Reflect.get(connection, name);
  if (typeof method !== 'function') return;
  const invoke = (method as Method).bind(connection);
  const value: Method = (...args) => around(invoke, args);
  // Writable, because adapters and monitors wrap these methods in their turn.
  Object.defineProperty(connection, name, { value, writable: true, configurable: true });
}

/** Takes a connection that was made with `holdingMedia`, and has no transceiver yet. */
export function guardConnection(connection: RTCPeerConnection, owner: ConnectionOwner): void {
  const guard = new Guard(connection, owner);

  const thenSweep = (invoke: Method, args: unknown[]): unknown => {
    try {
      return invoke(...args);
    } finally {
      guard.sweep();
    }
  };
  wrap(connection, 'addTrack', thenSweep);
  wrap(connection, 'addStream', thenSweep);
  const inTurn = createTurns();
  // Its offerToReceive options create transceivers.
  wrap(connection, 'createOffer', (invoke, args) => inTurn(() => thenSweep(invoke, args)));
  for (const name of ['createAnswer', 'addIceCandidate']) {
    wrap(connection, name, (invoke, args) => inTurn(() => invoke(...args)));
  }
  wrap(connection, 'addTransceiver', (invoke, args) => {
    const init = args[1] as { sendEncodings?: { codec?: RTCRtpCodec }[] } | undefined;
    for (const { codec } of init?.sendEncodings ?? []) if (codec) checkCodec(codec.mimeType);
    return thenSweep(invoke, args);
  });
  for (const name of ['setLocalDescription', 'setRemoteDescription']) {
    wrap(connection, name, (invoke, args) =>
      inTurn(async (): Promise<void> => {
        checkDescription(args[0] as RTCSessionDescriptionInit | undefined);
        guard.sweep();
        // Media cannot start without a description, and WebKit does not hold it for a late transform.
        for (let wait = guard.attaching(); wait; wait = guard.attaching()) await wait;
        await invoke(...args);
        guard.sweep();
        guard.prepareAnswer();
        guard.sharePayloadTypes();
      }),
    );
  }
  // The older way to `sender.dtmf`.
  wrap(connection, 'createDTMFSender', () => null);
  wrap(connection, 'setConfiguration', (invoke, [next]) =>
    invoke(holdingMedia(next as RTCConfiguration | undefined)),
  );
  wrap(connection, 'close', (invoke): void => {
    invoke();
    guard.releaseAll();
    owner.closed();
  });

  // These fire before setRemoteDescription resolves, and ahead of any listener of the app's.
  const first = { capture: true };
  connection.addEventListener('signalingstatechange', () => guard.sweep(), first);
  connection.addEventListener(
    'track',
    ({ receiver }) => {
      guard.sweep();
      owner.reassigned(receiver);
    },
    first,
  );
}
