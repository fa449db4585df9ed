package popcorn.planner.market;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.plan.Availability;
import popcorn.plan.Domain;
import popcorn.plan.Evidence;
import popcorn.plan.MachineType;
import popcorn.plan.OrderNotes;
import popcorn.plan.Reliability;
import popcorn.plan.Site;
import popcorn.planner.compute.Cores;
import popcorn.planner.compute.Memo;
import popcorn.planner.input.Values;
import popcorn.planner.input.yaml.Section;

/** All that is on offer to one spec. It finds the markets that meet an operator's requirements, and prices each only once. */
public final class Markets {
    static final Function<String, Double> PRICE_CHANGE = Values.change(0.99, 10);

    private final ExchangeRates rates;
    private final Listings listings;
    private final Memo<PriceKey, Priced> priced;
    private final Shared shared;

    /** What the top of a spec says for every operator that does not say it itself. */
    private record Shared(
            List<String> providers, boolean metered, Optional<Tariff> flatEgress, Map<String, Double> priceChanges) {}

    /** A provider's networks have the same machines. */
    private record PriceKey(
            String provider,
            @Nullable String region,
            List<Section> given,
            boolean anyProvider,
            Optional<String> commitment,
            Adjustment adjustment) {}

    private record Priced(
            String commitment,
            List<MachineType> types,
            List<Domain.Alternative> excluded,
            Map<String, List<Evidence>> evidence) {}

    private Markets(ExchangeRates rates, Listings listings, Memo<PriceKey, Priced> priced, Shared shared) {
        this.rates = rates;
        this.listings = listings;
        this.priced = priced;
        this.shared = shared;
    }

    /** {@code top} is the whole spec. */
    public static Markets read(Path spec, Section top, Consumer<String> warn) {
        ExchangeRates rates = ExchangeRates.of(top);
        var listings = new Listings(
                top.paths("price_lists", spec).stream()
                        .map(path -> PriceList.read(path, warn))
                        .toList(),
                rates);
        Function<String, String> provider = Values.oneOf(listings.providers());
        return new Markets(
                rates,
                listings,
                new Memo<>(),
                new Shared(
                        top.values("providers", provider),
                        top.get("metered", Values.flag()).orElse(false),
                        top.get("egress_price", rates::perByte).map(Tariff::flat),
                        top.table("price_change", provider, PRICE_CHANGE, "{hetzner: 20%}")));
    }

    /** The same, with these changes of providers' prices in place of the spec's for them. */
    public Markets withPriceChanges(Map<String, Double> changes) {
        var all = new HashMap<>(shared.priceChanges);
        all.putAll(changes);
        return new Markets(
                rates, listings, priced, new Shared(shared.providers, shared.metered, shared.flatEgress, all));
    }

    /** The same, as if the top of the spec said {@code metered: true}. */
    public Markets metered() {
        return new Markets(
                rates, listings, priced, new Shared(shared.providers, true, shared.flatEgress, shared.priceChanges));
    }

    /** The same, with no flat price for traffic. */
    public Markets atListPrices() {
        return new Markets(
                rates,
                listings,
                priced,
                new Shared(shared.providers, shared.metered, Optional.empty(), shared.priceChanges));
    }

    public ExchangeRates rates() {
        return rates;
    }

    public List<String> providers() {
        return listings.providers();
    }

    /** The areas and regions that have prices. */
    public List<String> places() {
        return listings.places();
    }

    /** {@code viewersIn} is the region or area that is being planned, if the spec lists any. */
    public Shortlist meeting(Requirements wanted, @Nullable String viewersIn) {
        Requirements.Source source = wanted.source().orElseThrow();
        boolean any = wanted.anyProvider();
        List<RegionalOffer> allowed = Site.UNLISTED.contains(source.provider())
                ? List.of(unlisted(source, wanted))
                : listings.allowed(
                        wanted,
                        any ? providersFor(wanted) : List.of(source.provider()),
                        viewersIn,
                        flatEgress(wanted).isPresent()
                                && source.machines().stream().anyMatch(entry -> entry.has("price")));
        List<Market> offered = Cores.map(allowed, listing -> market(wanted, source, listing));
        if (any && !source.machines().isEmpty()) {
            List<String> models = allowed.stream()
                    .flatMap(listing -> listing.shapes().stream())
                    .map(Offer::name)
                    .distinct()
                    .toList();
            source.machines().forEach(entry -> entry.require("name", Values.oneOf(models), "big-box"));
        }
        return new Shortlist(usable(wanted, offered), any);
    }

    private List<String> providersFor(Requirements wanted) {
        List<String> named = wanted.where().providers().isEmpty()
                ? shared.providers
                : wanted.where().providers();
        return providers().stream()
                .filter(provider -> named.isEmpty() || named.contains(provider))
                .toList();
    }

    private Optional<Tariff> flatEgress(Requirements wanted) {
        return wanted.prices().flatEgress().or(shared::flatEgress);
    }

    /** Hosts that are not described have the cautious rates of this computer. */
    private static RegionalOffer unlisted(Requirements.Source source, Requirements wanted) {
        List<Offer> shapes = source.provider().equals("custom") ? List.of() : MachineFile.LOCAL;
        List<Requirements.Written> places = wanted.where().places();
        if (places.size() > 1) {
            throw places.getLast().error("machines without a price list are in one region. Name only that.");
        }
        return RegionalOffer.unlisted(
                source.provider(),
                places.isEmpty() ? null : places.getFirst().text(),
                source.machines().isEmpty() ? shapes : List.of(),
                shapes);
    }

    private Market market(Requirements wanted, Requirements.Source source, RegionalOffer listing) {
        var adjustment = new Adjustment(
                wanted.prices().discount().orElse(0.0),
                wanted.prices().change().orElse(shared.priceChanges.getOrDefault(listing.provider(), 0.0)));
        Priced machines = priced.get(
                new PriceKey(
                        listing.provider(),
                        listing.region(),
                        source.machines(),
                        wanted.anyProvider() && !source.machines().isEmpty(),
                        wanted.prices().commitment(),
                        adjustment),
                key -> price(listing, key));
        Tariff egress = listing.egress() != null
                ? listing.egress().times(adjustment.ofPrices())
                : machines.types.stream()
                                .allMatch(type -> type.terms().unlimitedTraffic()
                                        || type.terms().allowance() != null)
                        ? Tariff.INCLUDED
                        : null;
        Tariff store = listing.objectStore();
        Requirements.Machines kept = wanted.machines();
        return new Market(
                wanted.name(),
                new Site(
                        listing.provider(),
                        listing.region(),
                        machines.commitment,
                        adjustment.discount(),
                        adjustment.change() == 0 ? null : adjustment.change(),
                        source.hosts(),
                        listing.area(),
                        listing.network(),
                        listing.ordering(),
                        listing.order().equals(OrderNotes.NONE) ? null : listing.order()),
                machines.types,
                machines.excluded,
                new Market.Tariffs(
                        flatEgress(wanted).orElse(egress),
                        egress,
                        store == null ? null : store.times(adjustment.ofPrices())),
                new Market.Terms(
                        kept.spareMachine() ? Availability.Spare.STATED : Availability.Spare.NONE,
                        kept.spareDomain(),
                        new Reliability(
                                kept.failureRate().orElse(Reliability.ASSUMED.failureRate()),
                                kept.repairSeconds().orElse(Reliability.ASSUMED.repairSeconds()))),
                machines.evidence);
    }

    private Priced price(RegionalOffer listing, PriceKey key) {
        Collection<Offer> offers = offers(listing, key.given, key.anyProvider);
        Pricing pricing = Pricing.of(key.commitment, offers, rates);
        boolean listed = !Site.UNLISTED.contains(listing.provider());
        var reader = new TypeReader(
                listing, pricing, key.adjustment, listed || offers.stream().anyMatch(pricing::prices));
        var types = new ArrayList<MachineType>();
        var evidence = new HashMap<String, List<Evidence>>();
        var excluded = new ArrayList<Domain.Alternative>();
        for (Offer offer : offers) {
            try {
                for (TypeReader.Sourced sourced : reader.read(offer)) {
                    types.add(sourced.type());
                    evidence.put(sourced.type().name(), sourced.evidence());
                }
            } catch (Offer.Incomplete e) {
                Section own = offer.own();
                if (own != null && !e.key.equals("price")) {
                    String missing = e.key.equals("vector_bits") ? "xor" : e.key;
                    throw own.location(missing)
                            .error("machine '%s' needs '%s'. Add it; 'popcorn calibrate' writes a whole entry."
                                    .formatted(offer.name(), missing));
                }
                excluded.add(Domain.Alternative.ruledOut(offer.name(), String.valueOf(e.getMessage())));
            }
        }
        return new Priced(pricing.commitment(), types, excluded, evidence);
    }

    /** Among many providers, a user's entry is laid only over those that have the model. */
    private static Collection<Offer> offers(RegionalOffer listing, List<Section> given, boolean anyProvider) {
        var offers = new LinkedHashMap<String, Offer>();
        listing.offers().forEach(offer -> offers.put(offer.name(), offer));
        List<Offer> bases = Stream.concat(listing.offers().stream(), listing.shapes().stream())
                .toList();
        given.stream()
                .map(entry -> Offer.own(entry, bases))
                .filter(offer -> !anyProvider || !offer.listed().isEmpty())
                .forEach(offer -> offers.put(offer.name(), offer));
        return offers.values();
    }

    /** The markets that have a machine left under {@code machine_types} and {@code metered}. */
    private List<Market> usable(Requirements wanted, List<Market> offered) {
        List<String> named = wanted.machines().types().stream()
                .map(type -> type.among(namesIn(offered)))
                .toList();
        Predicate<String> allowed = type -> named.isEmpty() || named.contains(type);
        boolean metered = wanted.where().metered().orElse(shared.metered);
        var usable = new ArrayList<Market>();
        var reasons = new ArrayList<Domain.Alternative>();
        for (Market market : offered) {
            var types = new ArrayList<MachineType>();
            var excluded = new ArrayList<>(market.excluded().stream()
                    .filter(other -> allowed.test(other.type()))
                    .toList());
            for (MachineType type : market.types()) {
                if (allowed.test(type.name()) || allowed.test(type.terms().model())) {
                    if (metered && type.terms().unlimitedTraffic()) {
                        excluded.add(Domain.Alternative.ruledOut(type.name(), "traffic is not metered"));
                    } else {
                        types.add(type);
                    }
                }
            }
            reasons.addAll(excluded);
            if (!types.isEmpty()) {
                usable.add(new Market(
                        market.name(),
                        market.site().renting(types),
                        types,
                        excluded,
                        market.tariffs(),
                        market.terms(),
                        market.evidence()));
            }
        }
        if (usable.isEmpty()) {
            throw wanted.section()
                    .location("machine_types")
                    .error("%s can use no machine%s. Allow another type, provider or commitment."
                            .formatted(
                                    wanted.name(),
                                    reasons.isEmpty()
                                            ? ""
                                            : ": for %s, %s"
                                                    .formatted(
                                                            reasons.getFirst().type(),
                                                            reasons.getFirst().limit())));
        }
        return usable;
    }

    private static List<String> namesIn(List<Market> markets) {
        return markets.stream()
                .flatMap(market -> Stream.concat(
                        market.types().stream()
                                .flatMap(type -> Stream.of(type.terms().model(), type.name())),
                        market.excluded().stream().map(Domain.Alternative::type)))
                .distinct()
                .toList();
    }
}
