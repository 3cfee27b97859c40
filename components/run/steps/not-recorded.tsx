export const NOT_RECORDED = 'not recorded'

export const NotRecorded = () => <p className="text-muted">Not recorded in the trace.</p>
