import { expect, onTestFinished, test, vi } from 'vitest'
import { modelUses } from '../../tools/outside-uses'
import { loopback } from '../../tools/loopback.test-support'
import { ModelChoice } from '../../scenario/model-schema'
import { Access } from '../access-schema'
import { modelsOf } from './models'
import { requestContext } from '../engine'
import { testEngine } from '../runs/runs.test-support'

test('a provider that never lists its models is named, with a next step', async () => {
  const timeout = AbortSignal.timeout.bind(AbortSignal)
  const hurried = vi.spyOn(AbortSignal, 'timeout').mockImplementation((ms) => timeout(ms / 100))
  onTestFinished(() => hurried.mockRestore())
  const { origin } = await loopback(() => {})
  const model = { provider: 'compatible', baseUrl: origin }
  const context = requestContext((await testEngine()).engine, Access.parse({ agreed: modelUses(model) }))
  await expect(modelsOf(context, ModelChoice.parse(model), new AbortController().signal)).rejects.toThrow(
    new RegExp(`connection to ${origin} failed .*timeout.* Check the address`),
  )
})
