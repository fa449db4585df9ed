package popcorn.core;

/** The input was understood and the answer is no: nothing fits, or a check failed. */
public final class AnswerIsNoException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public AnswerIsNoException(String message) {
        super(message);
    }
}
