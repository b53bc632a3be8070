declare global {
  interface MediaStreamTrack {
    /** The track that this is a clone of. */
    original?: MediaStreamTrack;
  }
  interface Window {
    /** All that the page has ever opened. */
    opened: { connections: RTCPeerConnection[]; tracks: MediaStreamTrack[]; sockets: WebSocket[] };
    deviceRequests: number;
    cameraSize?: { width: number; height: number };
    isDeviceBusy?: boolean;
    mayPlay?: boolean;
  }
}

/** Runs in the page: records what it opens, and shrinks its pictures so that tests stay cheap. */
export function installProbes(): void {
  // A new tab is blank at first.
  if (!isSecureContext) return;
  window.opened = { connections: [], tracks: [], sockets: [] };
  window.deviceRequests = 0;
  const recording = <Made extends object>(type: new (...args: never[]) => Made, all: Made[]) =>
    new Proxy(type, {
      construct: (target, args) => all[all.push(Reflect.construct(target, args)) - 1]!,
    });
  Object.assign(window, {
    RTCPeerConnection: recording(RTCPeerConnection, window.opened.connections),
    WebSocket: recording(WebSocket, window.opened.sockets),
  });

  const { clone } = MediaStreamTrack.prototype;
  MediaStreamTrack.prototype.clone = function () {
    return Object.assign(clone.call(this), { original: this });
  };

  const { mediaDevices } = navigator;
  for (const name of ['getUserMedia', 'getDisplayMedia'] as const) {
    const capture = mediaDevices[name].bind(mediaDevices);
    mediaDevices[name] = async ({ audio, video }: MediaStreamConstraints = {}) => {
      window.deviceRequests++;
      if (window.isDeviceBusy) throw new DOMException('Device in use', 'NotReadableError');
      const stream = await capture({
        // Processing costs time, and would take the fake microphone's beep for noise.
        audio: audio && {
          ...(audio as object),
          echoCancellation: false,
          noiseSuppression: false,
          autoGainControl: false,
        },
        video: video && {
          ...(video as object),
          width: 160,
          height: 90,
          frameRate: 5,
          ...window.cameraSize,
        },
      });
      window.opened.tracks.push(...stream.getTracks());
      return stream;
    };
  }
}
