// The page of the tests through LiveKit and coturn. It has the names that ../media/peer.ts calls.
import { createIdentity, joinRoom } from 'pq-conclave';
import { createLiveKitKeyProvider, joinCall } from 'pq-conclave/media';
import { BreakableLink, slowSocket } from '../../../bench/harness/links.js';
import { capture, state } from '../media/page-state.js';

const events = [];
const data = [];
const elements = new Map();

async function join({ relay, invite, name }) {
  state.link = new BreakableLink(slowSocket(relay, 0));
  const identity = await createIdentity();
  state.room = await joinRoom({ relay: state.link, invite, name, identity });
  return state.room.self;
}

function play(track) {
  const element = Object.assign(document.createElement(track.kind), { autoplay: true });
  element.srcObject = new MediaStream([track]);
  elements.set(track, document.body.appendChild(element));
}

/** With `sfu: 'never'`, this member is a caller whose place in LiveKit stays free. */
async function call({ send = ['audio', 'video'], ...options } = {}) {
  if (options.sfu === 'never') options.sfu = () => new Promise(() => {});
  const stream = new MediaStream(await Promise.all(send.map((kind) => capture(kind))));
  const joining = joinCall(state.room, { stream, workerUrl: '/worker.js', ...options });
  state.call = await joining.catch(({ code, message }) => Promise.reject(`${code}: ${message}`));
  for (const name of ['track', 'trackEnded', 'leave']) {
    state.call.on(name, (it) => events.push([name, it.member.name, it.source].join(' ').trim()));
  }
  state.call.on('track', ({ track }) => play(track));
  state.call.on('trackEnded', ({ track }) => elements.get(track).remove());
  state.call.on('speaking', (all) => events.push(...all.map(({ name }) => `speaking ${name}`)));
  state.call.on('warning', ({ code }) => state.warnings.push(code));
  state.call.on('close', (reason) => events.push(`close ${reason?.code}`));
}

async function callStats() {
  return (await state.call.getStats()).map(({ member, report, ...figures }) => ({
    ...figures,
    track: undefined,
    name: member.name,
    report: [...(report?.values() ?? [])],
  }));
}

/** LiveKit's own client, bare or with this member's keys. `claim` marks plain tracks as encrypted. */
async function connect({ url, token, keys = undefined, claim = false, send = [] }) {
  const { BaseKeyProvider, Room } = await import('livekit-client');
  const identityOf = ({ id }) => id;
  const keyProvider =
    keys && (await createLiveKitKeyProvider(state.room, BaseKeyProvider, { identityOf, ...keys }));
  const worker = keys && new Worker('/livekit-worker.js', { type: 'module' });
  const encryption = keys && { keyProvider, worker };
  const liveKit = (state.liveKit = new Room({ encryption, disconnectOnPageLeave: false }));
  state.keyProvider = keyProvider;
  keyProvider?.guard(liveKit);
  if (keys) await liveKit.setE2EEEnabled(true);
  if (claim) await liveKit.localParticipant.setE2EEEnabled(true);
  liveKit.on('trackSubscribed', ({ mediaStreamTrack }) => play(mediaStreamTrack));
  liveKit.on('dataReceived', (payload) => data.push(new TextDecoder().decode(payload)));
  liveKit.registerTextStreamHandler('chat', async (reader) => data.push(await reader.readAll()));
  await liveKit.connect(url, token, { rtcConfig: { iceServers: [] } });
  for (const kind of send) {
    // Unlike VP8, VP9 never decodes cipher text.
    const options = { source: kind === 'audio' ? 'microphone' : 'camera', videoCodec: 'vp9' };
    const track = (await capture(kind)).clone();
    await liveKit.localParticipant.publishTrack(track, { ...options, backupCodec: false });
  }
}

/** Makes the present senders act as a browser's may when their connection closes during a call. */
async function beginWhatNeverSettles() {
  const { prototype } = RTCRtpSender;
  const { getStats, replaceTrack } = prototype;
  const never = () => new Promise(() => {});
  // The call measures its speakers by itself, a few times a second.
  await new Promise((asked) => (prototype.getStats = () => (asked(), never())));
  prototype.replaceTrack = never;
  void state.call.setMuted('camera', true).then(() => events.push('changed'));
  await new Promise((asked) => {
    prototype.getStats = () => (asked(), never());
    void state.call.getStats().then(() => events.push('counted'));
  });
  Object.assign(prototype, { getStats, replaceTrack });
}

async function liveKitStats(identity) {
  const publications = state.liveKit.remoteParticipants.get(identity)?.trackPublications.values();
  const reports = await Promise.all(
    [...(publications ?? [])].map((it) => it.track?.receiver.getStats()),
  );
  return reports.flatMap((report) => [...(report?.values() ?? [])]);
}

globalThis.driver = {
  join,
  call,
  callStats,
  connect,
  beginWhatNeverSettles,
  forgetEvents: () => void events.splice(0),
  /** A LiveKit room of the app's own knows members by their ids. */
  async rtpStats(name) {
    if (state.liveKit) return liveKitStats(state.identities[name]);
    return (await callStats()).filter((it) => it.name === name).flatMap(({ report }) => report);
  },
  know: (identities) => (state.identities = identities),
  say: (text) =>
    state.liveKit.localParticipant.publishData(new TextEncoder().encode(text), { reliable: true }),
  chat: async (text) =>
    void (await state.liveKit.localParticipant.sendText(text, { topic: 'chat' })),
  /** As the browser has it, for each of a participant's tracks. */
  areEnabled: (identity) =>
    [...(state.liveKit.remoteParticipants.get(identity)?.trackPublications.values() ?? [])].map(
      ({ track }) => track?.mediaStreamTrack.clone().enabled,
    ),
  /** As if the server had named no codec, at which LiveKit gives a track no transform. */
  blankCodecs: () =>
    void state.liveKit.prependListener('trackSubscribed', (_, { trackInfo }) => {
      trackInfo.mimeType = '';
    }),
  hasKey: () => state.keyProvider.getLatestManuallySetKeyIndex() !== 255,
  callers: () =>
    Object.fromEntries(
      state.call.callers.map(({ member, state, sources }) => [
        member.name,
        [state, ...Object.entries(sources).map(([it, { muted }]) => (muted ? `muted ${it}` : it))],
      ]),
    ),
  publish: async (source, size) => state.call.publish(source, await capture('video', size)),
  act: (name, ...args) => state.call[name](...args),
  callState: () => state.call.state,
  setDown: (isDown) => state.link.setDown(isDown),
  rekey: async () => (await state.room.rekey()).id,
  remove: async (id) => (await state.room.remove(id)).id,
  self: () => state.room.self,
  roomState: () => ({ status: state.room.status, epoch: state.room.epoch.id }),
  read: (name) => ({ events, data, warnings: state.warnings })[name],
};
