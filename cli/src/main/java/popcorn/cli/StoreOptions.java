package popcorn.cli;

import java.net.URI;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import popcorn.core.BadInputException;
import popcorn.store.Bucket;

/** How to reach an operator's store. Credentials come from the environment or an AWS profile, never the command line. */
final class StoreOptions {
    @Option(names = "--store", paramLabel = "s3://BUCKET[/PREFIX]", description = "The domain's S3-compatible store.")
    private @Nullable String store;

    @Option(names = "--endpoint", paramLabel = "URL", description = "The store's address, if it is not Amazon's.")
    private @Nullable URI endpoint;

    @Option(
            names = "--region",
            defaultValue = "us-east-1",
            paramLabel = "NAME",
            description = "The store's region (default: ${DEFAULT-VALUE}).")
    private String region;

    @Option(names = "--instance-role", description = "Take credentials from this EC2 instance's role.")
    private boolean instanceRole;

    boolean given() {
        return store != null;
    }

    Bucket open() {
        if (store == null || region.isBlank()) {
            throw new BadInputException("say where with --store s3://BUCKET, and in which --region.");
        }
        return new Bucket(store, endpoint, region, instanceRole);
    }
}
