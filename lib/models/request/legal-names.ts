/** A tool name that every provider accepts. */
export const TOOL_NAME = /^[a-zA-Z_][\w-]{0,63}$/

/** A legal name close to `name` that is not taken. */
export function freeName(name: string, legal: RegExp, taken: { has: (name: string) => boolean }): string {
  const base = legal.test(name) ? name : name.replace(/\W/g, '_').replace(/^(?![a-zA-Z_])/, '_')
  for (let count = 1; ; count++) {
    const suffix = count === 1 ? '' : `_${count}`
    const candidate = base.slice(0, 64 - suffix.length) + suffix
    if (!taken.has(candidate)) return candidate
  }
}

export interface NameMap {
  /** Our name → the name that is sent. */
  sent: Map<string, string>
  /** The name that is sent → our name. */
  ours: Map<string, string>
}

/** Maps names both ways with no collisions. A name that is legal and not reserved stays as it is. */
export function legalNames(names: string[], legal: RegExp, reserved: string[] = []): NameMap {
  const kept = new Set(names.filter((name) => legal.test(name) && !reserved.includes(name)))
  const taken = new Set([...reserved, ...kept])
  const map: NameMap = { sent: new Map(), ours: new Map() }
  for (const name of names) {
    const sent = kept.has(name) ? name : freeName(name, legal, taken)
    taken.add(sent)
    map.sent.set(name, sent)
    map.ours.set(sent, name)
  }
  return map
}
