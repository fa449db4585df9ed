package popcorn.core.plan;

import org.jspecify.annotations.Nullable;

/** Where machines are rented, and on what terms. */
public record Site(String provider, @Nullable String region, String commitment, double discount) {}
