package popcorn.engine.role;

import java.util.EnumMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import popcorn.core.layout.Layout;
import popcorn.core.protocol.MaskKey;
import popcorn.core.protocol.Query;
import popcorn.core.protocol.Routes;
import popcorn.core.protocol.Timeouts;
import popcorn.core.protocol.ViewerSecret;
import popcorn.engine.session.Dispatcher;
import popcorn.engine.session.Outcome;
import popcorn.server.auth.Subscriber;
import popcorn.server.http.Exchange;
import popcorn.server.http.Refusal;

/** What every machine of a stream does, however its replies travel: leases, queries and acknowledgements. */
record StreamRoutes(RoleContext context) {
    private static final int CAPABILITY_BYTES = 32;

    /** Sends a reply that is ready, given the mask that came with its query. */
    interface Delivery {
        void send(ReplySender reply, @Nullable MaskKey mask);
    }

    /** A map that the role adds its own routes to. {@code maskOf} reads a query's mask, if the role takes one. */
    Map<Route, Consumer<Exchange>> shared(Function<Exchange, Optional<MaskKey>> maskOf) {
        Dispatcher dispatcher = context.dispatcher();
        var routes = new EnumMap<Route, Consumer<Exchange>>(Route.class);
        routes.put(Route.RESERVE, exchange -> {
            Subscriber subscriber = admit(exchange);
            dispatcher.reserve(viewer(exchange), subscriber);
            exchange.answer(200, context.signed().digest());
        });
        routes.put(Route.HEARTBEAT, exchange -> exchange.answer(dispatcher.knows(viewer(exchange)) ? 204 : 410, ""));
        routes.put(Route.CANCEL, exchange -> {
            if (exchange.header(Routes.PARK_HEADER) == null) {
                dispatcher.cancel(viewer(exchange));
            } else {
                dispatcher.park(viewer(exchange));
            }
            exchange.answer(204, "");
        });
        routes.put(Route.COMMIT, exchange -> commit(exchange, maskOf));
        routes.put(Route.ACKNOWLEDGE, exchange -> {
            dispatcher.acknowledge(viewer(exchange), slice(exchange));
            exchange.answer(204, "");
        });
        return routes;
    }

    private Subscriber admit(Exchange exchange) {
        Subscriber subscriber = context.authenticate(exchange);
        if (context.server().health().draining() && !context.dispatcher().knows(viewer(exchange))) {
            throw Refusal.outOfService();
        }
        return subscriber;
    }

    private void commit(Exchange exchange, Function<Exchange, Optional<MaskKey>> maskOf) {
        Subscriber subscriber = admit(exchange);
        String viewer = viewer(exchange);
        MaskKey mask = maskOf.apply(exchange).orElse(null);
        Layout layout = context.collection().layout();
        exchange.readBody(Query.wireBytes(layout), body -> {
            context.dispatcher().commit(viewer, subscriber, Query.fromWire(layout, body), mask);
            exchange.answer(204, "");
        });
    }

    /** Holds the request until the viewer's reply is ready, or the poll has run out. */
    void poll(Exchange exchange, String viewer, Delivery delivery) {
        int slice = slice(exchange);
        Dispatcher dispatcher = context.dispatcher();
        Consumer<Outcome> poll = outcome -> exchange.loop().execute(() -> {
            switch (outcome) {
                case Outcome.Ready ready -> {
                    exchange.putHeader(Routes.COMPUTED_HEADER, ready.allComputed() ? "1" : "0");
                    delivery.send(
                            new ReplySender(
                                    exchange,
                                    ready.reply(),
                                    bytes -> dispatcher.sent(viewer, slice, ready.reply(), bytes)),
                            ready.mask());
                }
                case Outcome.Missing missing -> exchange.answer(missing.status, missing.text);
            }
        });
        Runnable callOff = exchange.loop().schedule(Timeouts.POLL, () -> dispatcher.stopWaiting(viewer, slice, poll));
        exchange.onEnd(() -> {
            callOff.run();
            dispatcher.stopWaiting(viewer, slice, poll);
        });
        dispatcher.await(viewer, slice, poll);
    }

    static String viewer(Exchange exchange) {
        return ViewerSecret.fromHeader(exchange.header(Routes.SECRET_HEADER)).fingerprint();
    }

    /** What lets a relay pull a viewer's masked replies: the name under which the masker files that viewer. */
    static String capability(Exchange exchange) {
        return HexFormat.of()
                .formatHex(Routes.hexHeader(
                        Routes.CAPABILITY_HEADER, exchange.header(Routes.CAPABILITY_HEADER), CAPABILITY_BYTES));
    }

    static int slice(Exchange exchange) {
        String number = exchange.parameter("slice");
        if (number.isEmpty() || number.length() > 7 || !number.chars().allMatch(c -> c >= '0' && c <= '9')) {
            throw new IllegalArgumentException("a slice is named by its number");
        }
        return Integer.parseInt(number);
    }
}
