package popcorn.core;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.security.SecureRandom;

/** The name of a volume, which lasts through every generation that holds it. */
public record VolumeId(@JsonValue String id) implements RandomName {
    /** The home of an object that was never sealed, and is all zeros. A compaction fills a spare place with one. */
    public static final VolumeId BLANK = new VolumeId("0".repeat(32));

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public VolumeId {
        RandomName.check(id, "volume");
    }

    public static VolumeId fresh(SecureRandom random) {
        return new VolumeId(RandomName.draw(random));
    }
}
