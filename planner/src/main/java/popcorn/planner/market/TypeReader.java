package popcorn.planner.market;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import popcorn.base.units.BitRate;
import popcorn.base.units.Bytes;
import popcorn.base.units.Money;
import popcorn.plan.Evidence;
import popcorn.plan.MachineType;
import popcorn.plan.Rental;
import popcorn.plan.Site;
import popcorn.planner.input.Values;
import popcorn.planner.input.yaml.Node;
import popcorn.planner.input.yaml.Section;

/** Makes machine types of offers, at one site's prices. */
record TypeReader(RegionalOffer listing, Pricing pricing, Adjustment adjustment, boolean needsPrice) {
    private static final Function<String, BitRate> RATE = Build.RATE;

    /** A type, and the sources of its figures. */
    record Sourced(MachineType type, List<Evidence> evidence) {}

    /** One for each port that it can be ordered with. */
    List<Sourced> read(Offer offer) throws Offer.Incomplete {
        List<Section> ports = offer.with("ports")
                .map(layer -> layer.sections("ports", List.of("line_rate", "price", "traffic", "fair_use")))
                .orElse(List.of());
        Build build = Build.of(offer);
        if (ports.isEmpty()) {
            return List.of(read(offer, build, offer.name(), Optional.empty()));
        }
        // A port that has no price on the machine's term is not on offer.
        List<Section> priced = ports.stream()
                .filter(port -> pricing.quote(offer, Optional.of(port)).isPresent())
                .toList();
        var types = new LinkedHashMap<String, Sourced>();
        for (Section port : priced.isEmpty() ? ports : priced) {
            BitRate rate = port.require("line_rate", RATE, "10 Gbps");
            String name = offer.name() + "+" + rate.toString().replaceAll(" |bps|,", "");
            if (types.containsKey(name) || !MachineType.NAME.matcher(name).matches()) {
                throw port.error("line_rate", "'%s' is listed twice, or is too long a name.".formatted(name));
            }
            types.put(name, read(offer, build, name, Optional.of(port)));
        }
        return List.copyOf(types.values());
    }

    private Sourced read(Offer offer, Build build, String name, Optional<Section> port) throws Offer.Incomplete {
        Optional<BitRate> lineRate =
                port.or(() -> offer.with("line_rate")).flatMap(holder -> holder.get("line_rate", RATE));
        boolean diskEstimated = build.diskEstimated();
        Optional<Pricing.Quote> quote = pricing.quote(offer, port);
        if (quote.isEmpty() && needsPrice) {
            throw new Offer.Incomplete("price", pricing.terms().getFirst() + " price");
        }
        Function<Pricing.Quote, Double> discounted = each -> each.usdPerHour() * adjustment.ofPrices();
        Rental rental = rental(offer, port, quote, diskEstimated);
        List<Evidence> evidence =
                evidence(offer, quote.map(Pricing.Quote::commitment).orElse(Site.ON_DEMAND), diskEstimated);

        return new Sourced(
                new MachineType(
                        name,
                        build.arch(),
                        build.vcpus(),
                        build.cores(),
                        build.memoryBytes(),
                        build.storageBytes(),
                        build.readBps(),
                        build.replyWriteBps(),
                        build.replyReadBps(),
                        offer.get("egress", RATE)
                                .map(BitRate::bitsPerSecond)
                                .or(() -> lineRate.map(rate -> WireOverhead.goodputBps(rate.bitsPerSecond())))
                                .orElse(null),
                        quote.map(discounted).orElse(null),
                        quote.flatMap(each -> pricing.uncommitted(each, offer, port))
                                .map(discounted)
                                .orElse(null),
                        build.xor(),
                        build.xorEstimated(),
                        build.homomorphic(),
                        build.serving(),
                        source(offer, evidence),
                        rental.equals(Rental.plain(name)) ? null : rental),
                evidence);
    }

    private Rental rental(Offer offer, Optional<Section> port, Optional<Pricing.Quote> quote, boolean diskEstimated) {
        Optional<Section> traffic = port.filter(given -> given.has("traffic")).or(() -> offer.with("traffic"));
        Rental.Allowance allowance = traffic.flatMap(this::allowance).orElse(null);
        return new Rental(
                offer.name(),
                quote.map(Pricing.Quote::currency).orElse(Money.USD),
                quote.filter(each -> each.commitment().equals(Site.MONTHLY)).isPresent() ? true : null,
                quote.map(Pricing.Quote::setupUsd).orElse(0.0) * adjustment.ofFees(),
                listing.address().usdPerMonth() * adjustment.ofPrices(),
                listing.bootDisk().usdPerMonth() * adjustment.ofPrices(),
                traffic.isPresent() && allowance == null,
                allowance,
                fairUse(offer, port, allowance == null).map(Bytes::count).orElse(null),
                offer.get("order_limit", Values.whole(1, 1_000_000)).orElse(null),
                diskEstimated,
                disks(offer).orElse(null),
                endurance(offer).orElse(null));
    }

    /**
     * A machine's figure stands for each of its ports that is not metered. A user's is what the provider has agreed to, so it
     * replaces that of a listed port.
     */
    private static Optional<Bytes> fairUse(Offer offer, Optional<Section> port, boolean unmetered) {
        Optional<Section> machine = offer.with("fair_use").filter(layer -> unmetered || port.isEmpty());
        return machine.filter(layer -> layer.equals(offer.own()) && !layer.has("ports"))
                .or(() -> port.filter(given -> given.has("fair_use")))
                .or(() -> machine)
                .flatMap(holder -> holder.get("fair_use", Values.size(1e9, 1e18)));
    }

    private Optional<Rental.Endurance> endurance(Offer offer) {
        Rental.Endurance assumed = Rental.Endurance.ASSUMED;
        return Optional.of(new Rental.Endurance(
                        offer.get("disk_writes_per_day", Values.number(0.01, 1000))
                                .orElse(assumed.writesPerDay()),
                        offer.get(
                                        "disk_price",
                                        text -> pricing.rates().perByte(text).usd())
                                .orElse(assumed.usdPerByte())))
                .filter(stated -> !stated.equals(assumed));
    }

    private static Optional<Rental.Disks> disks(Offer offer) {
        Optional<Rental.DiskLayout> layout =
                offer.get("disk_layout", OrderNotesReader.constantOf(Rental.DiskLayout.class));
        if (layout.isPresent() && offer.with("disks").isEmpty()) {
            throw offer.with("disk_layout").orElseThrow().missing("disks", "2");
        }
        return offer.get("disks", Build.DISKS)
                .map(count -> new Rental.Disks(count, layout.orElse(Rental.DiskLayout.NONE)));
    }

    /** Nothing, if its traffic is unlimited. */
    private Optional<Rental.Allowance> allowance(Section holder) {
        if (holder.node("traffic").orElseThrow() instanceof Node.Scalar) {
            holder.require("traffic", Values.oneOf(List.of("unlimited")), "unlimited");
            return Optional.empty();
        }
        Section traffic = holder.section("traffic", List.of("allowance", "price"));
        return Optional.of(new Rental.Allowance(
                traffic.require("allowance", Values.size(0, 1e18), "20 TB").count(),
                traffic.require("price", pricing.rates()::perByte, "1 EUR/TB").usd() * adjustment.ofPrices()));
    }

    private List<Evidence> evidence(Offer offer, String commitment, boolean diskEstimated) {
        return Stream.of(
                        offer
                                .evidence("price", Evidence.Figure.MACHINE_PRICES, "price_" + commitment, "price")
                                .stream(),
                        offer.evidence("traffic", Evidence.Figure.TRAFFIC, "traffic").stream(),
                        listing.address().evidence().stream(),
                        listing.bootDisk().evidence().stream(),
                        offer.evidence("memory", Evidence.Figure.MACHINE_SHAPES, "shape").stream(),
                        offer.evidence("sequential_read", Evidence.Figure.DISK_RATES, "disk").stream(),
                        Stream.of(Citations.evidence(listing.provider(), Evidence.Figure.DISK_RATES, Defaults.DISK))
                                .filter(estimate -> diskEstimated),
                        offer.evidence("egress", Evidence.Figure.NETWORK_CAPS, "network").stream())
                .flatMap(each -> each)
                .toList();
    }

    private String source(Offer offer, List<Evidence> evidence) {
        Stream<String> dated = evidence.stream()
                .filter(each -> each.figure() == Evidence.Figure.MACHINE_PRICES)
                .map(each -> "the price list of %s, %s".formatted(each.provider(), each.date()));
        Stream<String> own = Stream.ofNullable(offer.own())
                .map(entry -> entry.get("source", text -> text)
                        .orElse(entry.location("name").toString()));
        Stream<String> listed = offer.listed().stream().flatMap(entry -> entry.get("source", text -> text).stream());
        return Stream.of(own, listed, dated).flatMap(each -> each).collect(Collectors.joining("; over "));
    }
}
