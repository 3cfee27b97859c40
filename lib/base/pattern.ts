import { z } from 'zod'

/** A person's regular expression ignores case, and its dot matches a line break. Run it with `matchPattern`. */
export const patternOf = (source: string): RegExp => new RegExp(source, 'is')

function compiles(source: string): boolean {
  try {
    return Boolean(patternOf(source))
  } catch {
    return false
  }
}

export const Pattern = z.string().refine(compiles, 'expected a regular expression')

/** The source of a regular expression that matches just this text. */
export const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
