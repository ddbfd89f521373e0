/** What other features may do with the conductor. */
export interface ConductorApi {
  readonly isRunning: boolean;
  /**
   * Stores the message, and types it once the conductor is free. A repeated `request_id` does nothing.
   * `route` says that it is a task for which keywords found no project. `about` is the id of the bulletin that it
   * replies to.
   */
  message(
    request: { text: string; request_id?: string; route?: boolean; about?: string },
    device: string,
  ): Promise<void>;
  /** Hears its reply to each message, or the relay's word on why none comes, until the returned function is called. */
  onReply(listener: (reply: { request_ids: readonly string[]; text: string }) => void): () => void;
}
