// The test page. Tests call these functions by name, and carry descriptions between pages.
import { createIdentity, joinRoom } from 'pq-conclave';
import { createCall } from 'pq-conclave/media';
import * as groupCall from './page-group-call.js';
import * as liveKit from './page-livekit.js';
import * as probes from './page-probes.js';
import { capture, connections, prefer, settled, state } from './page-state.js';

async function join({ relay, invite, name, workerUrl = undefined, withCall = true }) {
  const identity = await createIdentity();
  state.room = await joinRoom({ relay, invite, name, identity });
  state.room.on('message', ({ from, data }) => state.heard.push(`${from.name}: ${data}`));
  if (withCall) await startCall(workerUrl);
  return state.room.self;
}

async function startCall(workerUrl = undefined) {
  const call = await createCall(state.room, { workerUrl });
  state.call = call;
  call.on('sender', ({ track, member }) => state.senders.push(`${track.kind} ${member.name}`));
  call.on('warning', ({ code, message, members, track }) =>
    state.warnings.push({ code, message, names: members.map((m) => m.name), kind: track?.kind }),
  );
  call.on('close', (reason) => (state.closedWith = reason?.code ?? 'no error'));
}

/** `plain` makes an ordinary connection, as an outsider or a forwarder would have. */
async function open(key, options = {}) {
  const { plain, send = [], codec, from, encodings, size } = options;
  const pc = plain
    ? new RTCPeerConnection()
    : state.call.createPeerConnection({}, from ? { from } : {});
  connections.set(key, pc);
  // Video is decoded whether or not it is shown, and showing it is costly without a GPU.
  pc.addEventListener('track', ({ track }) => track.kind === 'audio' && play(track));
  for (const kind of send) {
    const track = await capture(kind, size);
    if (kind === 'video' && encodings) pc.addTransceiver(track, { sendEncodings: encodings });
    else pc.addTrack(track);
  }
  if (codec) prefer(pc, codec);
  // On a busy machine the encoder would shrink the picture, and then leave out its upper layers.
  for (const sender of size ? pc.getSenders() : []) {
    const degradationPreference = 'maintain-resolution';
    if (sender.track.kind !== 'video') continue;
    await sender.setParameters({ ...sender.getParameters(), degradationPreference });
  }
}

function play(track) {
  const element = document.createElement(track.kind);
  element.autoplay = true;
  element.srcObject = new MediaStream([track]);
  track.addEventListener('ended', () => element.remove());
  document.body.append(element);
}

async function offer(key) {
  await connections.get(key).setLocalDescription();
  return settled(connections.get(key));
}

async function answer(key, description) {
  await connections.get(key).setRemoteDescription(description);
  return offer(key);
}

async function rtpStats(key) {
  const report = await connections.get(key).getStats();
  return [...report.values()]
    .filter(({ type }) => type === 'inbound-rtp' || type === 'outbound-rtp')
    .map((entry) => {
      const { mimeType, sdpFmtpLine } = report.get(entry.codecId) ?? {};
      return { ...entry, codec: mimeType, fmtp: sdpFmtpLine };
    });
}

async function callStats() {
  const stats = await state.call.getStats();
  return stats.map(({ track, member, ...rest }) => ({
    ...rest,
    kind: track?.kind,
    name: member?.name,
  }));
}

async function stopSending() {
  const senders = [...connections.values()].flatMap((pc) => pc.getSenders());
  await Promise.all(senders.map((sender) => sender.replaceTrack(null)));
}

globalThis.driver = {
  ...probes,
  ...liveKit,
  ...groupCall,
  join,
  startCall,
  open,
  offer,
  answer,
  rtpStats,
  callStats,
  stopSending,
  accept: (key, description) => connections.get(key).setRemoteDescription(description),
  close: (key) => connections.get(key).close(),
  prefer: (key, codec) => prefer(connections.get(key), codec),
  closeCall: () => state.call.close(),
  rekey: async () => (await state.room.rekey()).id,
  remove: async (id) => (await state.room.remove(id)).id,
  say: (text, options) => state.room.send(text, options),
  leave: () => state.room.leave(),
  roomState: () => ({ status: state.room.status, epoch: state.room.epoch.id }),
  read: (name) => state[name],
};
