/** What the proxy must repeat in later requests. It encrypts each value, and one that is past its time is removed. */
export interface EditStore {
  /** Those that exist, which are then kept until about `until`. */
  read(ids: string[], until: number): Promise<Map<string, Uint8Array>>
  /** Replaces what is there. A busy database delays only this promise. */
  write(id: string, value: Uint8Array, until: number): Promise<void>
}
