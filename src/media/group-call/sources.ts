import type { Source } from './types.js';

/** In the order of a mesh connection's media sections. */
export const SOURCES: readonly Source[] = ['microphone', 'camera', 'screen'];

export function kindOf(source: Source): 'audio' | 'video' {
  return source === 'microphone' ? 'audio' : 'video';
}
