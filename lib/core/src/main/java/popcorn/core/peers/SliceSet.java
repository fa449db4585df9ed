package popcorn.core.peers;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Base64;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import popcorn.core.layout.Layout;

/** Some of a collection's slices. In JSON it is a bit for each, lowest first, in base64. */
public final class SliceSet {
    private final BitSet slices;

    public SliceSet(BitSet slices) {
        this.slices = (BitSet) slices.clone();
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static SliceSet of(String base64) {
        BitSet slices = BitSet.valueOf(Base64.getDecoder().decode(base64));
        if (slices.length() > Layout.MAX_SLICES) {
            throw new IllegalArgumentException("no collection has so many slices");
        }
        return new SliceSet(slices);
    }

    @JsonValue
    String base64() {
        return Base64.getEncoder().encodeToString(slices.toByteArray());
    }

    /** A copy. */
    public BitSet bits() {
        return (BitSet) slices.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SliceSet set && slices.equals(set.slices);
    }

    @Override
    public int hashCode() {
        return slices.hashCode();
    }
}
