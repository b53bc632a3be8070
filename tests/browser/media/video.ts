import { expect, type Locator } from '@playwright/test';

const FRAMES_TO_PLAY = 5;

/** Waits until a video element has a sound track, and has shown some new frames. */
export async function expectToPlay(video: Locator) {
  const frames = () => video.evaluate((it) => it.getVideoPlaybackQuality().totalVideoFrames);
  await expect.poll(frames).toBeGreaterThan((await frames()) + FRAMES_TO_PLAY);
  await expect.poll(() => video.evaluate((it) => it.srcObject.getAudioTracks().length)).toBe(1);
}
