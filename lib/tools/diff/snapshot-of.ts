import { isJsonObject } from '../../base/content'
import type { ToolContract } from '../../scenario/tool'
import type { Snapshot, SnapshotTool } from './snapshot'

type Listed = Pick<ToolContract, 'name' | 'description' | 'parameters' | 'returns' | 'declared'>

export const snapshotToolOf = ({ name, description, parameters, returns, declared }: Listed): SnapshotTool => ({
  name,
  description,
  inputSchema: parameters,
  ...(declared && isJsonObject(returns) && { outputSchema: returns }),
  ...declared,
})

export const snapshotOf = (tools: readonly Listed[], instructions: readonly { text: string }[] = []): Snapshot => ({
  instructions: instructions.map(({ text }) => text).join('\n\n') || undefined,
  tools: tools.map(snapshotToolOf),
})
