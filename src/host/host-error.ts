/** The embedded server cannot be had. `hint` says what to do. */
export class HostError extends Error {
  override name = 'HostError';

  constructor(
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }
}

/** Someone has stopped it on purpose. */
export class StoppedError extends HostError {
  constructor(message: string) {
    super(message, 'Nothing is lost: run the same command to go on.');
  }
}
