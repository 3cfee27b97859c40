import { hash } from 'node:crypto'
import type { PolicyOptions } from '../policies/apply-policy'
import type { ToolContract } from '../scenario/tool'
import { isWindowTool, windowTool } from './window-tool'

/** The same in every process, and never another text's after a restart. Digits, because three of them make one token. */
const hashedHandle = (text: string, pageTokens: number): string =>
  `r${(parseInt(hash('sha256', `${pageTokens}\n${text}`).slice(0, 13), 16) % 9e11) + 1e11}`

export const numberedHandle = (index: number): string => `r${index + 1}`

export const windowToolIn = (catalog: readonly ToolContract[]): ToolContract =>
  catalog.findLast(isWindowTool) ?? windowTool(catalog)

/** How the model reads more of a withheld text, which is its thread's observation at `index`. */
export const readerFor =
  (catalog: readonly ToolContract[], index = 0): PolicyOptions['reader'] =>
  (text, pageTokens) => {
    const { name, source } = windowToolIn(catalog)
    return { tool: name, handle: source.hashesHandles ? hashedHandle(text, pageTokens) : numberedHandle(index) }
  }
