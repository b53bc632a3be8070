export const MAX_MESSAGE_BYTES = 1024 * 1024;
export const MAX_TOPIC_BYTES = 255;
export const MAX_SEQUENCE = 2 ** 32 - 1;

/** What a message holds. Receivers ignore `nothing`, and any kind that they do not know. */
export const KIND = { text: 0, bytes: 1, notice: 2, nothing: 3, stream: 4 } as const;
