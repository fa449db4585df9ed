package popcorn.server.store;

import com.google.auth.Credentials;
import com.google.auth.oauth2.GoogleCredentials;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProviderChain;
import software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider;
import software.amazon.awssdk.auth.credentials.InstanceProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.SystemPropertyCredentialsProvider;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** Who a store's requests are from. Only those that say so ask a metadata service. */
public final class StoreIdentity {
    private static final String STORAGE_SCOPE = "https://www.googleapis.com/auth/devstorage.read_write";

    private final Consumer<S3ClientBuilder> setting;

    private StoreIdentity(Consumer<S3ClientBuilder> setting) {
        this.setting = setting;
    }

    /** Keys from the environment or an AWS profile. */
    public static StoreIdentity keys() {
        return new StoreIdentity(builder -> builder.credentialsProvider(AwsCredentialsProviderChain.of(
                SystemPropertyCredentialsProvider.create(),
                EnvironmentVariableCredentialsProvider.create(),
                ProfileCredentialsProvider.create())));
    }

    /** This EC2 instance's role, from its metadata service. */
    public static StoreIdentity instanceRole() {
        return new StoreIdentity(builder -> builder.credentialsProvider(InstanceProfileCredentialsProvider.create()));
    }

    /** Google's Application Default Credentials: gcloud's login, or else this machine's service account from its metadata service. */
    public static StoreIdentity google() throws IOException {
        return bearerOf(GoogleCredentials.getApplicationDefault().createScoped(STORAGE_SCOPE));
    }

    /** Cloud Storage speaks S3 under an OAuth token too, in place of a signature. */
    static StoreIdentity bearerOf(Credentials credentials) {
        var bearer = new ExecutionInterceptor() {
            @Override
            public SdkHttpRequest modifyHttpRequest(Context.ModifyHttpRequest context, ExecutionAttributes attributes) {
                SdkHttpRequest.Builder request = context.httpRequest().toBuilder();
                try {
                    credentials
                            .getRequestMetadata(context.httpRequest().getUri())
                            .forEach(request::putHeader);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
                return request.build();
            }
        };
        return new StoreIdentity(builder -> builder.credentialsProvider(AnonymousCredentialsProvider.create())
                .overrideConfiguration(configuration -> configuration.addExecutionInterceptor(bearer)));
    }

    void applyTo(S3ClientBuilder builder) {
        setting.accept(builder);
    }
}
