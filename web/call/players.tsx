import type { Signal } from '@preact/signals';
import type { RefObject, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

function useTrack<Player extends HTMLMediaElement>(
  track: MediaStreamTrack,
): RefObject<Player | null> {
  const player = useRef<Player>(null);
  useLayoutEffect(() => {
    const element = player.current as Player;
    element.srcObject = new MediaStream([track]);
    return () => (element.srcObject = null);
  }, [track]);
  return player;
}

interface PictureProps {
  track: MediaStreamTrack;
  label: string;
  isMirrored?: boolean;
  /** Told the picture's width over its height, which changes when a phone is turned. */
  onShape?: (shape: number) => void;
}

/** Silent, so that no browser refuses to start it. A live picture has no use for a pause. */
export function Picture({ track, label, isMirrored, onShape }: PictureProps): VNode {
  return (
    <video
      ref={useTrack<HTMLVideoElement>(track)}
      class={isMirrored ? 'mirrored' : undefined}
      aria-label={label}
      autoplay
      muted
      playsinline
      onPause={({ currentTarget }) => void currentTarget.play().catch(() => undefined)}
      onResize={({ currentTarget: { videoWidth, videoHeight } }) => {
        if (videoHeight > 0) onShape?.(videoWidth / videoHeight);
      }}
    />
  );
}

interface SoundProps {
  track: MediaStreamTrack;
  label: string;
  /** Set when the browser wants a click before it plays. Clearing it tries again. */
  isBlocked: Signal<boolean>;
}

export function Sound({ track, label, isBlocked }: SoundProps): VNode {
  const player = useTrack<HTMLAudioElement>(track);
  useLayoutEffect(() => {
    player.current?.play().catch((error: unknown) => {
      // Any other failure means that the track was replaced meanwhile.
      if (error instanceof Error && error.name === 'NotAllowedError') isBlocked.value = true;
    });
  }, [track, isBlocked.value]);
  return <audio ref={player} aria-label={label} />;
}
