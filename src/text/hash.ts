function fnv1a(text: string, seed: number): string {
  let state = seed;
  for (let index = 0; index < text.length; index++) {
    state = Math.imul(state ^ text.charCodeAt(index), 0x01000193);
  }
  // The multiplication carries only upwards, so fold the well-mixed high bits into the low ones.
  return ((state ^ (state >>> 16)) >>> 0).toString(16).padStart(8, "0");
}

/** The id that users see. Stored files hold these, so the function must never change. */
export function shortHash(text: string): string {
  return fnv1a(text, 0x811c9dc5).slice(1);
}

/** Tells whether text has changed. It is quick, and no defence against a crafted collision. */
export function fingerprint(text: string): string {
  return `${fnv1a(text, 0x811c9dc5)}${fnv1a(text, 0x2f0b4c27)}-${text.length}`;
}

/** For content that a stranger controls, where a collision would pass as reviewed. */
export async function sha256(bytes: Uint8Array): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>);
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
