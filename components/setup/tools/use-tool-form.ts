import { useState } from 'react'
import { documentsOf } from '@/components/api/documents'
import { useScenario, useScenarios } from '@/components/state/scenario/scenario-store'
import { useScenarioEntry } from '@/components/state/scenario/use-scenario-entry'
import { useUnsent } from '@/components/ui/fields/use-unsent'
import type { Scenario } from '@/lib/scenario/scenario'
import type { DefinedTool } from '@/lib/scenario/tool'
import { draftOf, type SchemaDraft } from '@/lib/tools/schema/argument-rows'
import { type AnswerForm, answerFormOf } from './answer-form'

interface ToolDraft {
  name: string
  description: string
  schema: SchemaDraft
  answer: Omit<AnswerForm, 'url' | 'headers'>
}

interface ToolForm extends ToolDraft {
  answer: AnswerForm
  overrides: Scenario['overrides']
}

/** By the name of the tool that is being edited, or '' for a new one. */
const toolDrafts = documentsOf<Record<string, ToolDraft>>('tool-draft')

/** A tool that is being written. It is stored as it is typed, but for its address and headers, which may hold a secret. */
export function useToolForm(editing: DefinedTool | undefined) {
  const scenario = useScenario()
  const id = useScenarios((state) => state.id)
  const { name = '', description = '', parameters = { type: 'object' } } = editing ?? {}
  const { url, headers, ...answer } = answerFormOf(editing?.answer)
  const [draft = { name, description, schema: draftOf(parameters), answer }, setDraft] = useScenarioEntry(
    toolDrafts,
    name,
  )
  const [request, setRequest] = useUnsent(`tool ${id} ${name}`, { url, headers })
  // Other tools' settings may be edited while the dialog is closed, so changes to them last only while it is open.
  const [overrides, setOverrides] = useState(scenario.overrides)
  const form: ToolForm = { ...draft, answer: { ...draft.answer, ...request }, overrides }

  function edit(change: Partial<ToolForm>): void {
    const {
      answer: { url, headers, ...answer },
      overrides,
      ...rest
    } = { ...form, ...change }
    setDraft({ ...rest, answer })
    setRequest({ url, headers })
    setOverrides(overrides)
  }
  function forget(): void {
    setDraft(undefined)
    setRequest(undefined)
  }
  return { ...form, edit, forget }
}
