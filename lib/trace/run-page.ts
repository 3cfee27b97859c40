/** Where the offline viewer's page takes its run. */
const DATA_SLOT = '<!--run-->'

/** A run file, and a lesson if there is one, inside the viewer's page. No text in them can end the element that holds it. */
export function runPageOf(viewer: string, runFile: string, lesson?: object): string {
  const json = `{"lesson":${JSON.stringify(lesson ?? null)},"file":${runFile}}`.replaceAll('<', '\\u003c')
  return viewer.replace(DATA_SLOT, () => `<script id="run" type="application/json">${json}</script>`)
}
