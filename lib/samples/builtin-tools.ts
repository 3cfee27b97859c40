import { InputError } from '../base/input-error'
import { runCode } from '../tools/sandbox/run-code'
import { searchDocuments } from '../tools/documents/search-documents'
import type { Tool } from '../tools/tool'
import { ASSISTANT_TOOLS } from './toolkits/assistant'
import { CODING_TOOLS } from './toolkits/coding'
import { MARKET_TOOLS } from './toolkits/market'
import { MONEY_TOOLS } from './toolkits/money'
import { SHOP_TOOLS } from './toolkits/shop'
import { WEB_TOOLS } from './toolkits/web'

export const BUILTIN_TOOLS: Tool[] = [
  ...ASSISTANT_TOOLS,
  ...MONEY_TOOLS,
  runCode,
  searchDocuments,
  ...MARKET_TOOLS,
  ...WEB_TOOLS,
  ...SHOP_TOOLS,
  ...CODING_TOOLS,
]

export const builtinTools = (names: readonly string[]): Tool[] =>
  names.map((name) => {
    const tool = BUILTIN_TOOLS.find(({ contract }) => contract.name === name)
    if (tool) return tool
    const known = BUILTIN_TOOLS.map(({ contract }) => contract.name).join(', ')
    throw new InputError(`There is no built-in tool "${name}". The built-in tools are ${known}.`)
  })
