/** The data or an option cannot be used as they are. `hint` tells the user what to do about it. */
export class DataError extends Error {
  override name = 'DataError';

  constructor(
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }
}
