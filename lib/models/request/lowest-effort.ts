import type { ModelChoice } from '../../scenario/model'

/**
 * What to ask for when reasoning is to be off. Some models refuse to turn it off, whoever serves them. A vendor's
 * package sees to that on the vendor's own API, and is consulted here for the servers that resell its models.
 */
export async function lowestEffort({ provider, id }: ModelChoice): Promise<'none' | 'low' | undefined> {
  const name = id.slice(id.lastIndexOf('/') + 1).toLowerCase()
  if (name.includes('gpt-oss')) return 'low'
  // Groq refuses the setting for models that never reason.
  if (provider === 'groq') return name.startsWith('qwen') ? 'none' : undefined

  if (name.includes('claude')) {
    const { getModelCapabilities } = await import('@ai-sdk/anthropic/internal')
    const model = getModelCapabilities(name.replaceAll('.', '-'))
    // Every model with adaptive thinking takes a low effort, so that is safe for one newer than the package.
    if (!model.isKnownModel) return model.supportsAdaptiveThinking ? 'low' : 'none'
    return model.rejectsThinkingDisabled && provider !== 'anthropic' ? 'low' : 'none'
  }
  if (provider !== 'openrouter' && provider !== 'compatible') return 'none'
  if (/^gemini-(2\.5-pro|[3-9])/.test(name)) return 'low'
  if (!/^(gpt-[5-9]|o\d)/.test(name)) return 'none'
  const { openaiModelCapabilities } = await import('@ai-sdk/openai')
  const efforts = openaiModelCapabilities(name)?.endpoints.responses?.capabilities.reasoning.efforts
  return efforts?.includes('none') ? 'none' : 'low'
}
