/** A server could not be reached or used. The message completes "The server failed: …". */
export class ServerFault extends Error {
  constructor(
    /**
     * `expired`: the server has forgotten our session, and did not act on the request.
     * `request`: one request failed, and the session is still good.
     */
    readonly kind: 'unauthorized' | 'expired' | 'request' | 'other',
    message: string,
    cause?: unknown,
  ) {
    super(message, { cause })
  }
}
