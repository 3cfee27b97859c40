/** An answer as it stands until its Markdown has been parsed. */
export const PlainAnswer = ({ text }: { text: string }) => <p className="wrap-anywhere whitespace-pre-wrap">{text}</p>
