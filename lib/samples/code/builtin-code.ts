import type { Snippet } from '../../export/code/snippet'
import { CODING_CODE } from './coding'
import { PERSONAL_CODE } from './personal'
import { PUBLIC_CODE } from './public'
import { SHOP_CODE } from './shop'

/** Each built-in tool as a short function for a generated agent, by the tool's name. */
export const BUILTIN_CODE: Record<string, Snippet> = { ...PERSONAL_CODE, ...PUBLIC_CODE, ...SHOP_CODE, ...CODING_CODE }
