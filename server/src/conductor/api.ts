/** What other features may do with the conductor. */
export interface ConductorApi {
  readonly isRunning: boolean;
  /**
   * Stores the message, and types it once the conductor is free. A repeated `request_id` does nothing.
   * `route` says that it is a task for which keywords found no project.
   */
  message(request: { text: string; request_id?: string; route?: boolean }, device: string): Promise<void>;
  /** Hears its reply to each message, until the returned function is called. */
  onReply(listener: (reply: { request_ids: readonly string[]; text: string }) => void): () => void;
}
