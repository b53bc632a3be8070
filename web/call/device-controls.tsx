// The controls that the lobby and the room share.
import { useSignal } from '@preact/signals';
import type { Source } from 'pq-conclave/media';
import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { settings } from '../memory.js';
import { IconButton } from '../ui/icon.js';
import type { Device, Devices } from './devices.js';

const LABELS: Record<Source, string> = {
  microphone: 'Microphone',
  camera: 'Camera',
  screen: 'Share screen',
};

export function DeviceToggle({ devices, source }: { devices: Devices; source: Source }): VNode {
  const isOn = devices.isOn(source);
  return (
    <IconButton
      icon={source}
      label={LABELS[source]}
      isCrossed={!isOn && source !== 'screen'}
      aria-pressed={isOn}
      onClick={() => devices.toggle(source)}
    />
  );
}

interface ChoiceProps {
  devices: Devices;
  device: Device;
  /** A choice that has not been applied yet. */
  draft?: string;
  choose: (deviceId: string) => void;
}

/** Absent until the browser names its devices, which it does once one has been allowed. */
export function DeviceChoice({ devices, device, draft, choose }: ChoiceProps): VNode | null {
  const named = useSignal<MediaDeviceInfo[]>([]);
  const track = devices.track(device);
  useLayoutEffect(() => {
    const { mediaDevices } = navigator;
    const wanted = device === 'camera' ? 'videoinput' : 'audioinput';
    const list = (): void =>
      void mediaDevices.enumerateDevices().then(
        (all) => (named.value = all.filter(({ kind, label }) => kind === wanted && label)),
        () => undefined,
      );
    list();
    mediaDevices.addEventListener('devicechange', list);
    return () => mediaDevices.removeEventListener('devicechange', list);
  }, [track, devices.isOn(device)]);

  if (named.value.length === 0) return null;
  const current = draft ?? track?.getSettings().deviceId ?? settings.read(device);
  return (
    <label>
      Which {device}
      <select onChange={({ currentTarget }) => choose(currentTarget.value)}>
        {named.value.map(({ deviceId, label }) => (
          <option key={deviceId} value={deviceId} selected={deviceId === current}>
            {label}
          </option>
        ))}
      </select>
    </label>
  );
}
