package popcorn.client.internal.fetch;

/** What a download is for. The key server is told, so that its figures of usage hold viewings alone. */
public enum Purpose {
    VIEWING,
    CHECK
}
