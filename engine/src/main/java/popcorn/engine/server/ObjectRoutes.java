package popcorn.engine.server;

import io.vertx.core.Context;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.function.Consumer;
import popcorn.core.library.Generation;
import popcorn.core.library.SignedManifest;
import popcorn.core.wire.Query;
import popcorn.core.wire.Routes;
import popcorn.core.wire.ViewerSecret;
import popcorn.service.HttpService;

/** The object server's side of docs/protocol.md. Handlers run on the event loop and only talk to the dispatcher. */
record ObjectRoutes(SignedManifest signed, Dispatcher dispatcher) {
    void addTo(Router router) {
        Generation generation = signed.manifest().generation();
        router.put(Routes.lease(generation)).handler(this::reserve);
        router.delete(Routes.lease(generation)).handler(context -> {
            dispatcher.cancel(viewer(context));
            done(context);
        });
        router.put(Routes.query(generation))
                .handler(HttpService.body(Query.wireBytes(signed.manifest().layout())))
                .handler(this::commit);
        router.get(Routes.replies(generation) + ":slice").handler(this::download);
        router.delete(Routes.replies(generation) + ":slice").handler(context -> {
            dispatcher.acknowledge(viewer(context), slice(context));
            done(context);
        });
    }

    private void reserve(RoutingContext context) {
        if (dispatcher.reserve(viewer(context))) {
            HttpService.text(context, 200, signed.digest());
        } else {
            HttpService.busy(context, dispatcher.secondsUntilOpening());
        }
    }

    private void commit(RoutingContext context) {
        Query query = Query.fromWire(signed.manifest().layout(), HttpService.bodyOf(context));
        switch (dispatcher.commit(viewer(context), query)) {
            case ACCEPTED -> done(context);
            case FULL -> HttpService.busy(context, dispatcher.secondsUntilOpening());
            case CONFLICT -> HttpService.text(context, 409, "this secret already has another share");
        }
    }

    private void download(RoutingContext context) {
        String viewer = viewer(context);
        int slice = slice(context);
        Context loop = context.vertx().getOrCreateContext();
        Consumer<Outcome> poll = outcome -> loop.runOnContext(now -> respond(context, outcome));
        long timer =
                context.vertx().setTimer(Routes.POLL.toMillis(), id -> dispatcher.stopWaiting(viewer, slice, poll));
        context.addEndHandler(end -> {
            context.vertx().cancelTimer(timer);
            dispatcher.stopWaiting(viewer, slice, poll);
        });
        dispatcher.await(viewer, slice, poll);
    }

    private static void respond(RoutingContext context, Outcome outcome) {
        switch (outcome) {
            case Outcome.Ready ready -> new Download(context, ready.reply()).start();
            case Outcome.Missing missing -> {
                switch (missing) {
                    case NOT_YET -> HttpService.text(context, 202, "not ready; ask again");
                    case UNKNOWN -> HttpService.text(context, 410, "no query under this secret needs the slice");
                    case FAILED -> HttpService.text(context, 500, "the slice could not be read");
                }
            }
        }
    }

    private static void done(RoutingContext context) {
        context.response().setStatusCode(204).end();
    }

    private static String viewer(RoutingContext context) {
        return ViewerSecret.fromHeader(context.request().getHeader(Routes.SECRET_HEADER))
                .fingerprint();
    }

    private static int slice(RoutingContext context) {
        String number = context.pathParam("slice");
        if (number == null || number.length() > 7 || !number.chars().allMatch(c -> c >= '0' && c <= '9')) {
            throw new IllegalArgumentException("a slice is named by its number");
        }
        return Integer.parseInt(number);
    }
}
