package popcorn.engine.role;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import popcorn.server.http.Exchange;

/** Gathers the small pieces of one answer, so that several go to TLS and to the socket in one write. */
final class SmallWrites {
    private static final int LEAST_WRITE_BYTES = Exchange.PIECE_BYTES;

    private final ByteArrayOutputStream held = new ByteArrayOutputStream();

    /** What to write now in place of a piece, which may be nothing. A large piece is not copied unless some are held. */
    ByteBuffer next(ByteBuffer piece) {
        if (held.size() == 0 && piece.remaining() >= LEAST_WRITE_BYTES / 2) {
            return piece;
        }
        hold(piece);
        return held.size() < LEAST_WRITE_BYTES ? ByteBuffer.allocate(0) : release();
    }

    /** What to write in place of the last piece. */
    ByteBuffer last(ByteBuffer piece) {
        hold(piece);
        return release();
    }

    private void hold(ByteBuffer piece) {
        byte[] bytes = new byte[piece.remaining()];
        piece.get(piece.position(), bytes);
        held.writeBytes(bytes);
    }

    private ByteBuffer release() {
        ByteBuffer all = ByteBuffer.wrap(held.toByteArray());
        held.reset();
        return all;
    }
}
