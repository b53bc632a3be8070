// The lobby's look at the camera, and its choice of devices.
import type { VNode } from 'preact';
import { Banner } from '../ui/banner.js';
import { DeviceChoice, DeviceToggle } from './device-controls.js';
import { DEVICES, type Devices } from './devices.js';
import { Picture } from './players.js';
import { obstacleToCalls } from './support.js';

function planOf(devices: Devices): string {
  if (devices.isOn('camera')) return 'Starting your camera…';
  if (devices.isOn('microphone')) return 'You will join the call with your camera off.';
  if (devices.wantsCall) return 'You will join the call to watch and listen.';
  return 'Turn on your microphone or camera to join the call, or leave both off to chat first.';
}

export function Preview({ devices }: { devices: Devices }): VNode {
  const obstacle = obstacleToCalls();
  if (obstacle !== undefined) {
    return (
      <div class="preview">
        <Banner isWarning>{obstacle}</Banner>
      </div>
    );
  }
  const camera = devices.track('camera');
  return (
    <div class="preview" role="group" aria-label="Call devices">
      <div class="viewfinder">
        {camera ? (
          <Picture track={camera} label="Preview of your picture" isMirrored />
        ) : (
          <p>{planOf(devices)}</p>
        )}
        <div class="row">
          {DEVICES.map((device) => (
            <DeviceToggle key={device} devices={devices} source={device} />
          ))}
        </div>
      </div>
      <div class="choices">
        {DEVICES.map((device) => (
          <DeviceChoice
            key={device}
            devices={devices}
            device={device}
            choose={(id) => devices.choose(device, id)}
          />
        ))}
      </div>
      <div role="status">
        {devices.problem.value && <Banner isWarning>{devices.problem.value}</Banner>}
      </div>
    </div>
  );
}
