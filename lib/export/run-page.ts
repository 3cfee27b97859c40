/** Where the offline viewer's page takes its run. */
const DATA_SLOT = '<!--run-->'

/** A run file, and a lesson if there is one, inside the viewer's page. No text in them can end the element that holds it. */
export function runPageOf(viewer: string, runFile: string, lesson?: object): string {
  // The page shows a lesson's notes. Its scenario holds the people and data that the run file may have left out.
  const notes = lesson ? { ...lesson, scenario: {}, switches: [] } : null
  const json = `{"lesson":${JSON.stringify(notes)},"file":${runFile}}`.replaceAll('<', '\\u003c')
  return viewer.replace(DATA_SLOT, () => `<script id="run" type="application/json">${json}</script>`)
}
