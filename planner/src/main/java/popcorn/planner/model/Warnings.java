package popcorn.planner.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import popcorn.base.units.Durations;
import popcorn.base.units.Formats;
import popcorn.plan.Library;
import popcorn.plan.MachineType;
import popcorn.plan.PlannedCollection;
import popcorn.plan.Site;
import popcorn.plan.Update;
import popcorn.planner.catalog.ObjectSizer;
import popcorn.planner.market.Market;
import popcorn.planner.provision.KeyServers;
import popcorn.planner.provision.Pool;
import popcorn.planner.provision.Provisioning;
import popcorn.planner.spec.Spec;

/** What the reader of a plan should know, and its figures do not show. */
public final class Warnings {
    public static final UnaryOperator<String> SPLIT_TITLES = among ->
            "A viewer of a split title can be told apart as watching one of %s. Set library.max_split_share to 0 to split none."
                    .formatted(among);

    private Warnings() {}

    /** {@code smallClass} words the warning about a class of only so many titles. */
    public static List<String> of(Spec spec, Provisioning provisioning, UnaryOperator<String> smallClass) {
        var warnings = new ArrayList<>(spec.catalog().warnings());
        double delay = provisioning.schedule().workload.startupDelaySeconds();
        if (delay < spec.workload().startupDelaySeconds()) {
            warnings.add(
                    "Viewers wait %s, and not the %s that the spec allows. Replies would wait longer too, and holding them would cost more."
                            .formatted(
                                    Durations.format(delay),
                                    Durations.format(spec.workload().startupDelaySeconds())));
        }
        for (String cloud : spec.domains().stream()
                .map(Market::site)
                .filter(Site::listed)
                .map(Site::provider)
                .distinct()
                .toList()) {
            List<String> tenants = spec.domains().stream()
                    .filter(market -> market.site().provider().equals(cloud))
                    .map(Market::name)
                    .toList();
            if (tenants.size() > 1) {
                warnings.add((tenants.size() > spec.scheme().collusionTolerance()
                                ? "Domains %s are all on %s, so that one provider could unmask viewers. Give one of them another provider, or 'provider: any'."
                                : "Domains %s are all on %s, so they count as one against collusion.")
                        .formatted(String.join(" and ", tenants), cloud));
            }
        }
        boolean couldShrink = false;
        for (int domain = 0; domain < spec.domains().size(); domain++) {
            Market market = spec.domains().get(domain);
            int machines = provisioning.schedule().lanes
                    * provisioning.fleets().get(domain).pools().stream()
                            .mapToInt(Pool::machines)
                            .sum();
            couldShrink |= machines > (market.terms().spareMachine() ? 2 : 1);
            if (market.site().provider().equals("local") && machines > 1) {
                warnings.add(
                        "Domain %s needs several local machines, but they would share this one computer's processor and disk."
                                .formatted(market.name()));
            }
            hosts(market, machines).ifPresent(warnings::add);
            provisioning
                    .fleets()
                    .get(domain)
                    .pools()
                    .forEach(pool -> withdrawn(market, pool.type()).ifPresent(warnings::add));
        }
        KeyServers keys = provisioning.keyServers();
        if (keys.host() == null) {
            if (keys.machines() > 0) {
                withdrawn(spec.keyserver(), keys.type()).ifPresent(warnings::add);
            }
            if (spec.sourcing().keyHosts().isPresent() && keys.machines() > 0) {
                warnings.add("The key server has a machine of its own, despite share_with: "
                        + provisioning.whyKeysAreApart(
                                spec.sourcing().keyHosts().getAsInt())
                        + (hosts(spec.keyserver(), keys.machines()).isPresent()
                                ? " Until then, or until keyserver lists a host for it, this plan cannot be exported."
                                : ""));
            } else {
                hosts(spec.keyserver(), keys.machines()).ifPresent(warnings::add);
            }
        }
        Library library = provisioning.schedule().library;
        if (library.fit().split() > 0 && library.fit().smallestAnonymitySet() < ObjectSizer.MIN_CLASS) {
            warnings.add(smallClass.apply(Formats.count(library.fit().smallestAnonymitySet(), "title")));
        }
        Update update = library.update();
        if (update != null && update.compactionAdvised() && couldShrink) {
            warnings.add(
                    "A compaction would pay: some passes take over %s longer than on a fresh pack, by estimate. Plan the next update with --compact; it uploads nothing."
                            .formatted(Formats.percent(PlannedCollection.COMPACTION_THRESHOLD)));
        }
        return warnings;
    }

    private static Optional<String> withdrawn(Market market, MachineType type) {
        return market.offered(type.name()).isPresent()
                ? Optional.empty()
                : Optional.of(
                        "%s keeps its %s at the earlier plan's price, though that type is no longer offered. Add --rebalance to choose machines afresh."
                                .formatted(market.name(), type.name()));
    }

    private static Optional<String> hosts(Market market, int machines) {
        int listed = market.site().hosts().size();
        return market.site().provider().equals("hosts") && listed < machines
                ? Optional.of("%s needs %s and lists %d, so it cannot be exported until more are listed."
                        .formatted(market.name(), Formats.count(machines, "host"), listed))
                : Optional.empty();
    }
}
