export const state = { senders: [], warnings: [], heard: [] };
export const connections = new Map<string, RTCPeerConnection>();

const captured = new Map();

/** The fake camera or microphone, small and slow so that a busy machine keeps up. */
export async function capture(kind, [width, height] = [160, 120]) {
  const constraints = {
    video: { width, height, frameRate: 10 },
    audio: { echoCancellation: false, noiseSuppression: false, autoGainControl: false },
  };
  const key = `${kind} ${width}`;
  if (!captured.has(key)) {
    captured.set(key, navigator.mediaDevices.getUserMedia({ [kind]: constraints[kind] }));
  }
  return (await captured.get(key)).getTracks()[0];
}

/** Moves a video codec to the front. `codec` is a name, and then perhaps a format parameter. */
export function prefer(pc, codec) {
  const [name, parameter = ''] = codec.split(' ');
  const all = RTCRtpReceiver.getCapabilities('video').codecs;
  const isWanted = ({ mimeType, sdpFmtpLine = '' }) =>
    mimeType === `video/${name}` && sdpFmtpLine.includes(parameter);
  if (!all.some(isWanted)) throw new Error(`This browser lacks ${codec}`);
  for (const transceiver of pc.getTransceivers()) {
    if (transceiver.receiver.track.kind !== 'video') continue;
    transceiver.setCodecPreferences([...all.filter(isWanted), ...all.filter((c) => !isWanted(c))]);
  }
}

/** The local description, once it has a candidate on loopback, and with no others. */
export async function settled(pc) {
  // The second address is one that isolated/namespace.ts gives its loopback interface.
  const isLoopback = (line) => / udp \d+ (127\.\S+|198\.51\.100\.1) /i.test(line);
  while (!isLoopback(pc.localDescription.sdp)) {
    if (pc.iceGatheringState === 'complete')
      throw new Error(`There is no loopback candidate in ${pc.localDescription.sdp}`);
    await new Promise((resolve) => pc.addEventListener('icecandidate', resolve, { once: true }));
  }
  const { type, sdp } = pc.localDescription;
  const lines = sdp.split('\r\n');
  const kept = lines.filter((line) => !line.startsWith('a=candidate') || isLoopback(line));
  return { type, sdp: kept.join('\r\n') };
}
