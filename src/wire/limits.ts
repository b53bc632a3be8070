// Limits that are part of the wire format. A relay's own limits can only be lower.

export const WIRE_VERSION = 2;
export const MAX_MEMBERS = 4096;
export const MAX_CARD_BYTES = 512;
export const MAX_TOKEN_BYTES = 8192;
export const MAX_DIRECTS_PER_ROUND = 4;
export const MAX_ROUNDS = 8;
export const ACCESS_PROOF_BYTES = 32;
export const ATTEMPT_ID_BYTES = 16;

/** The largest frame that a relay sends. */
export const MAX_RELAY_FRAME_BYTES = 64 * 1024 * 1024;

/**
 * A member sends a message only while it has fewer than this many frames and bytes unacknowledged.
 * The relay paces an honest sender by holding acknowledgements back.
 */
export const SEND_WINDOW_FRAMES = 32;
export const SEND_WINDOW_BYTES = 1024 * 1024;

/** A member says what it has read once this much is untold, and whenever it is pinged. */
export const UNTOLD_FRAMES = 32;
export const UNTOLD_BYTES = 8192;

export const MAX_DETAILS_BYTES = 5120;
export const MAX_RULES_BYTES = 512 * 1024;
/** How many sealed notices a relay keeps for each roster. */
export const BOARD_SIZE = 8;
export const RESUME_SECRET_BYTES = 32;
export const STAY_ID_BYTES = 8;
export const NONCE_BYTES = 16;
export const EPOCH_ID_BYTES = 32;
export const SLICE_BYTES = 50;
export const MESSAGE_TAG_BYTES = 16;
export const COMPANY_TOKEN_BYTES = 8;
export const MAX_COMPANY_TOKENS = 16;
/** How many seat keys a member may ask for at once. */
export const MAX_FETCHES = 8;
/** Seat keys are renewed and judged as if no member's maximum epoch age were below this. */
export const LEAST_ROOM_AGE_MS = 8000;

/** The room id is the SHA-256 of this text followed by the access proof. */
export const ROOM_ID_LABEL = 'pq-conclave/1/room id';
