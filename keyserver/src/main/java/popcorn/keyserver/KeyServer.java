package popcorn.keyserver;

import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.net.URI;
import java.util.Objects;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import popcorn.core.library.LibraryFolder;
import popcorn.core.library.SignedManifest;
import popcorn.core.wire.Routes;
import popcorn.cpir.KeyTable;
import popcorn.cpir.Seal;
import popcorn.service.HttpService;

/** Answers key queries on one thread a core, behind a bounded queue. */
public final class KeyServer implements AutoCloseable {
    private static final int WAITING_PER_CORE = 64;

    private final KeyTable table;
    private final ThreadPoolExecutor workers;
    private final HttpService http;

    public KeyServer(Seal seal, LibraryFolder library, int port) {
        SignedManifest signed = library.readManifest();
        table = new KeyTable(seal, library.readContentKeys(signed.manifest()));
        int cores = Runtime.getRuntime().availableProcessors();
        workers = new ThreadPoolExecutor(
                cores,
                cores,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(cores * WAITING_PER_CORE),
                Thread.ofPlatform().name("key-", 0).daemon().factory());
        http = HttpService.start(
                port,
                signed,
                router -> router.post(Routes.key(signed.manifest().generation()))
                        .handler(HttpService.body(table.scheme().queryBytes()))
                        .handler(this::answer));
    }

    private void answer(RoutingContext context) {
        byte[] query = HttpService.bodyOf(context);
        try {
            io.vertx.core.Future.fromCompletionStage(
                            CompletableFuture.supplyAsync(() -> table.answer(query), workers),
                            context.vertx().getOrCreateContext())
                    .onSuccess(reply -> HttpService.send(context, Buffer.buffer(reply)))
                    .onFailure(e -> context.fail(Objects.requireNonNullElse(e.getCause(), e)));
        } catch (RejectedExecutionException full) {
            HttpService.busy(context, 1);
        }
    }

    public URI address() {
        return http.address();
    }

    public int noiseBudgetBits() {
        return table.noiseBudgetBits();
    }

    @Override
    public void close() {
        http.close();
        workers.getQueue().clear();
        workers.close();
        table.close();
    }
}
