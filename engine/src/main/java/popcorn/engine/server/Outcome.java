package popcorn.engine.server;

import popcorn.engine.store.ReplyStore.Reply;

/** How a request for a reply ends. */
sealed interface Outcome {
    /** The receiver holds the reply, and must release it. */
    record Ready(Reply reply) implements Outcome {}

    enum Missing implements Outcome {
        NOT_YET,
        UNKNOWN,
        FAILED
    }
}
