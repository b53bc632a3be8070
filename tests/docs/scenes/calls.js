// The scenes of docs/calls.md, in a page. Each has the example's free names as `given`.
import { createIdentity, joinRoom } from 'pq-conclave';
import { createCall } from 'pq-conclave/media';

const FRAMES_TO_PLAY = 5;

const join = async (options) => joinRoom({ ...options, identity: await createIdentity() });

async function openCamera() {
  return (await navigator.mediaDevices.getUserMedia({ video: true })).getVideoTracks()[0];
}

function mesh(room) {
  const videos = new Map();
  function show({ name }, srcObject) {
    if (!videos.has(name)) videos.set(name, document.createElement('video'));
    document.body.append(Object.assign(videos.get(name), { srcObject, autoplay: true }));
  }
  const plays = (video) =>
    video.srcObject.getAudioTracks().length === 1 &&
    video.getVideoPlaybackQuality().totalVideoFrames >= FRAMES_TO_PLAY;
  return {
    given: { show },
    start: async ({ startCall }) => (globalThis.call = await startCall(room)),
    playing: () => [...videos.keys()].filter((name) => plays(videos.get(name))),
    sources: () =>
      globalThis.call.callers.flatMap(({ sources }) =>
        Object.entries(sources).map(([source, { muted }]) => (muted ? `muted ${source}` : source)),
      ),
    allEnded: () => [...videos.values()].every(({ srcObject }) => !srcObject.active),
  };
}

/** Another member stands where the SFU would. */
async function sfu(room, options) {
  const call = await createCall(room);
  const camera = await openCamera();
  const labels = [];
  const label = (track, name) => labels.push(`${track.kind} from ${name}`);

  const create = call.createPeerConnection.bind(call);
  let ours;
  const watched = {
    on: call.on.bind(call),
    createPeerConnection: (...args) => (ours = create(...args)),
  };

  async function answerAs(name) {
    const { sdp } = ours.localDescription;
    const theirs = (await createCall(await join({ ...options, name }))).createPeerConnection();
    // An answer with candidates is enough to connect, if the offer had none yet.
    const gathered = new Promise((resolve) => {
      theirs.onicecandidate = ({ candidate }) => candidate ?? resolve();
    });
    await theirs.setRemoteDescription(ours.localDescription);
    theirs.addTrack(camera);
    await theirs.setLocalDescription();
    await gathered;
    await ours.setRemoteDescription(theirs.localDescription);
    return sdp;
  }
  return {
    given: { label },
    start: ({ publish }) => publish(watched, camera, []),
    labels,
    answerAs,
  };
}

/** There is no LiveKit server, so `connect` only takes notes. */
async function liveKit() {
  const { Room } = await import('livekit-client');
  const shown = [];
  let client;
  const scene = {
    given: { url: 'the URL', token: 'the token', show: (element) => shown.push(element) },
    subscribeToPlainTrack() {
      const publication = { trackInfo: { encryption: 0 } };
      // Between these two is LiveKit's own listener, which needs a real track.
      for (const index of [0, -1]) {
        client.listeners('trackSubscribed').at(index)({ attach: () => 'element' }, publication);
      }
      return { shown, mustDecrypt: publication.trackInfo.encryption !== 0 };
    },
  };
  globalThis.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      this.addEventListener('message', () => (scene.workerHasAnswered = true));
    }
  };
  // The constructor assigns `connect`, which lands here.
  Object.defineProperty(Room.prototype, 'connect', {
    set() {
      Object.defineProperty(this, 'connect', { value: (...args) => connect(this, args) });
    },
  });
  function connect(liveKitRoom, args) {
    client = liveKitRoom;
    const keys = client.options.encryption.keyProvider.getKeys();
    const identities = new Set(keys.map((key) => key.participantIdentity));
    scene.connected = { with: args, keysFor: [...identities] };
  }
  return scene;
}

export async function perform(example, options) {
  const room = await join(options);
  const scene = await { mesh, sfu, liveKit }[example](room, options);
  Object.assign(globalThis, { room, scene }, scene.given);
  const exported = await import('./example.js');
  await scene.start?.(exported);
}
