// Just enough of WebRTC for joinCall's logic to run in Node, on a virtual clock.
import { vi } from 'vitest';

export class FakeTrack extends EventTarget {
  readyState = 'live';
  kind;

  constructor(kind) {
    super();
    this.kind = kind;
  }
}

export class FakeStream {
  #tracks;

  constructor(tracks = []) {
    this.#tracks = new Set(tracks);
  }

  addTrack = (track) => this.#tracks.add(track);
  removeTrack = (track) => this.#tracks.delete(track);
  getTracks = () => [...this.#tracks];
  getAudioTracks = () => this.getTracks().filter(({ kind }) => kind === 'audio');
  getVideoTracks = () => this.getTracks().filter(({ kind }) => kind === 'video');
}

export function stubBrowser() {
  vi.stubGlobal('MediaStreamTrack', FakeTrack);
  vi.stubGlobal('MediaStream', FakeStream);
  vi.stubGlobal('RTCRtpScriptTransform', {});
  vi.stubGlobal('RTCRtpTransceiver', { prototype: { setCodecPreferences: {} } });
  vi.stubGlobal('isSecureContext', true);
}

export const SECTIONS = 'm=audio\nm=video\nm=video\nm=application';
const connections: FakeConnection[] = [];

/** `device` has the `clock`, and `hasRoute`, `level` and `failures`, which a test may change. */
export class FakeConnection extends EventTarget {
  id = connections.push(this) - 1;
  connectionState = 'new';
  signalingState = 'stable';
  localDescription = null;
  remoteDescription = null;
  remote: FakeConnection | undefined;
  restarts = 0;
  candidates = 0;
  channel = Object.assign(new EventTarget(), {
    readyState: 'connecting',
    send: (data) => {
      const event = Object.assign(new Event('message'), { data });
      this.device.clock.after(5, () => this.remote.channel.dispatchEvent(event));
    },
  });
  device;
  configuration;
  #transceivers = [];

  constructor(device, configuration) {
    super();
    this.device = device;
    this.configuration = configuration;
  }

  createDataChannel = () => this.channel;
  getTransceivers = () => this.#transceivers;
  setConfiguration = (configuration) => (this.configuration = configuration);
  restartIce = () => this.restarts++;
  addIceCandidate = async () => this.candidates++;
  close = () => (this.connectionState = this.signalingState = this.channel.readyState = 'closed');

  addTransceiver(kind) {
    const meter = (type, speaker) => {
      const entry = { type, totalAudioEnergy: 0, totalSamplesDuration: 0 };
      return async () => {
        entry.totalSamplesDuration++;
        entry.totalAudioEnergy += speaker().device.level ** 2;
        return new Map([[type, entry]]);
      };
    };
    const sender = {
      track: null,
      setStreams() {},
      replaceTrack: async (track) => (sender.track = track),
      getStats: meter('media-source', () => this),
    };
    const getStats = meter('inbound-rtp', () => this.remote);
    this.#transceivers.push({ sender, receiver: { track: new FakeTrack(kind), getStats } });
  }

  async setLocalDescription() {
    this.localDescription = { sdp: `${this.id}\n${SECTIONS}` };
    this.signalingState =
      this.signalingState === 'have-remote-offer' ? 'stable' : 'have-local-offer';
  }

  async setRemoteDescription(description) {
    if (this.device.failures-- > 0) throw new Error('It is not a description');
    this.remoteDescription = description;
    this.remote = connections[parseInt(description.sdp)];
    if (description.type === 'offer') {
      this.signalingState = 'have-remote-offer';
      if (this.#transceivers.length === 0)
        for (const kind of ['audio', 'video', 'video']) this.addTransceiver(kind);
      return;
    }
    this.signalingState = 'stable';
    if (this.device.hasRoute && this.remote?.device.hasRoute)
      this.device.clock.after(20, () => this.enter('connected'));
  }

  /** Both ends do. */
  enter(state) {
    for (const end of [this, this.remote].filter((it) => it.connectionState !== 'closed')) {
      end.connectionState = state;
      end.dispatchEvent(new Event('connectionstatechange'));
      if (end.channel.readyState !== 'connecting') continue;
      end.channel.readyState = 'open';
      end.channel.dispatchEvent(new Event('open'));
    }
  }
}
