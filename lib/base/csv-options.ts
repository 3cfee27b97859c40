/** For csv-stringify: a file that a spreadsheet opens as UTF-8, and in which no text becomes a formula. */
export const CSV_OPTIONS = { header: true, escape_formulas: true, bom: true }
