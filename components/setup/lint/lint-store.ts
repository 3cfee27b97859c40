import { useEffect } from 'react'
import { create } from 'zustand'
import { whenDone } from '@/components/ui/in-slices'
import { currentScenario, editScenario, useScenario } from '@/components/state/scenario/scenario-store'
import { usePreview } from '@/components/state/scenario/use-preview'
import { messageOf } from '@/lib/base/input-error'
import { groupBy } from '@/lib/base/sum'
import type { ToolContract } from '@/lib/scenario/tool'
import type { LintFinding } from '@/lib/tools/lint/finding'
import { toolKeyOf } from '@/lib/tools/tool-names'

export interface PlacedFinding extends LintFinding {
  /** The `toolKeyOf` of its tool, which stays the same when the tool is renamed. */
  place?: string
}

interface LintState {
  /** Undefined until the first catalog has been read. */
  findings?: PlacedFinding[]
  byPlace?: Map<string | undefined, PlacedFinding[]>
  error?: string
}

export const useLint = create<LintState>(() => ({}))

const NONE: PlacedFinding[] = []

export const useFindingsOf = ({ source }: ToolContract): PlacedFinding[] =>
  useLint((state) => state.byPlace?.get(toolKeyOf(source)) ?? NONE)

/** Keeps the findings in step with the catalog. The rules load after the page. */
export function useLiveLint(): void {
  const { preview } = usePreview()
  const off = useScenario().lint?.off
  useEffect(() => {
    if (!preview) return
    const { catalog, allowlist, system } = preview
    const superseded = new AbortController()
    const { signal } = superseded
    async function check(): Promise<void> {
      const { lintInSteps } = await import('@/lib/tools/lint/lint')
      const found = await whenDone(lintInSteps(catalog, { off, allowlist, instructions: system.instructions }), signal)
      const places = new Map<string | null, string>(catalog.map(({ name, source }) => [name, toolKeyOf(source)]))
      const findings = found.map((finding) => ({ ...finding, place: places.get(finding.tool) }))
      useLint.setState({ findings, byPlace: groupBy(findings, ({ place }) => place) }, true)
    }
    check().catch((error: unknown) => signal.aborted || useLint.setState({ error: messageOf(error) }, true))
    return () => superseded.abort()
  }, [preview, off])
}

export function switchRule(rule: string, on: boolean): void {
  const off = (currentScenario().lint?.off ?? []).filter((other) => other !== rule).concat(on ? [] : rule)
  editScenario({ lint: off.length > 0 ? { off } : undefined })
}
