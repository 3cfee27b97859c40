import type { PreviewedTool } from '@/lib/engine/setup/preview-setup'
import { toolKeyOf } from '@/lib/tools/tool-names'

export const searchTools = <Tool extends PreviewedTool>(tools: Tool[], search: string): Tool[] => {
  const words = search.toLowerCase().split(/\s+/)
  return tools.filter(({ name, description, source }) => {
    const text = `${name} ${toolKeyOf(source)} ${description}`.toLowerCase()
    return words.every((word) => text.includes(word))
  })
}
