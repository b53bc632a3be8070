import type { Room } from 'pq-conclave';
import { type Publications, watchCallers } from 'pq-conclave/media';
import { type ReactNode, useCallback, useEffect, useRef, useState } from 'react';
import { useCall } from './use-call.js';

interface Props {
  readonly room: Room;
  readonly onError: (error: unknown) => void;
}

interface TileProps {
  readonly name: string;
  readonly state: string;
  readonly sources: Publications;
  readonly isSelf?: boolean;
}

function Tile({ name, state, sources: { camera, microphone }, isSelf }: TileProps): ReactNode {
  const video = useRef<HTMLVideoElement>(null);
  const stream = (camera ?? microphone)?.stream ?? null;
  useEffect(() => {
    if (video.current) video.current.srcObject = stream;
  }, [stream]);

  return (
    <figure className={isSelf ? 'self' : undefined}>
      <video ref={video} autoPlay playsInline muted={isSelf} hidden={!camera || camera.muted} />
      <figcaption>
        <bdi>{name}</bdi>
        {microphone?.muted && <span className="tag">muted</span>}
        {state !== 'connected' && <span className="tag">{state}</span>}
      </figcaption>
    </figure>
  );
}

function InCall({ room, onError, onHangUp }: Props & { onHangUp: () => void }): ReactNode {
  const call = useCall(room, onError);
  const toggle = (source: 'microphone' | 'camera', labels: [string, string]): ReactNode => {
    const isMuted = call?.published[source]?.muted ?? false;
    return (
      <button disabled={!call} onClick={() => void call?.setMuted(source, !isMuted).catch(onError)}>
        {labels[isMuted ? 1 : 0]}
      </button>
    );
  };

  return (
    <section className="stage" aria-label="Call">
      <div className="tiles">
        {call?.callers.map(({ member, state, sources }) => (
          <Tile key={member.id} name={member.name} state={state} sources={sources} />
        ))}
        {call && <Tile name="You" state={call.state} sources={call.published} isSelf />}
      </div>
      <div className="controls">
        {toggle('microphone', ['Mute', 'Unmute'])}
        {toggle('camera', ['Stop camera', 'Start camera'])}
        <button className="danger" onClick={onHangUp}>
          Hang up
        </button>
      </div>
    </section>
  );
}

export function Call({ room, onError }: Props): ReactNode {
  const [isOn, setOn] = useState(false);
  const [count, setCount] = useState(0);
  useEffect(() => watchCallers(room, (callers) => setCount(callers.length)), [room]);
  const fail = useCallback(
    (error: unknown) => {
      setOn(false);
      onError(error);
    },
    [onError],
  );

  if (isOn) return <InCall room={room} onError={fail} onHangUp={() => setOn(false)} />;
  return (
    <section className="stage" aria-label="Call">
      <p>{count === 0 ? 'Nobody is in the call' : `${count} in the call`}</p>
      <button className="primary" onClick={() => setOn(true)}>
        Join the call
      </button>
    </section>
  );
}
