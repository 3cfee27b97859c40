import { useEffect, useEffectEvent } from 'react'
import { importFiles } from '@/components/run/import/import-store'
import { parseJson } from '@/lib/base/json-path'
import { isDesign } from '@/lib/experiments/compare/design'

/** No experiment is larger, so a larger JSON file is a trace. */
const MOST_BYTES = 20e6

const isExperiment = async (file: File) =>
  !/\.json$/i.test(file.name) || (file.size <= MOST_BYTES && isDesign(parseJson(await file.text())))

/** Opens an experiment file that is dropped anywhere on the page. Anything else is imported, as on every page. */
export function useExperimentDrop(onFile: (file: File) => void): void {
  const drop = useEffectEvent(async (event: DragEvent) => {
    const [file, other] = event.dataTransfer?.files ?? []
    if (!file || other || !/\.(ya?ml|json)$/i.test(file.name)) return
    event.preventDefault()
    if (await isExperiment(file)) onFile(file)
    else await importFiles([file])
  })
  useEffect(() => {
    const controller = new AbortController()
    addEventListener('drop', (event) => void drop(event), { capture: true, signal: controller.signal })
    return () => controller.abort()
  }, [])
}
