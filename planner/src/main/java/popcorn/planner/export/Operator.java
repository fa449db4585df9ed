package popcorn.planner.export;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import popcorn.base.BadInputException;
import popcorn.base.units.Formats;
import popcorn.core.layout.PirKind;
import popcorn.core.protocol.Routes;
import popcorn.core.scheme.Access;
import popcorn.core.scheme.DomainRole;
import popcorn.plan.Domain;
import popcorn.plan.Machine;
import popcorn.plan.MachineType;
import popcorn.plan.OrderNotes;
import popcorn.plan.PageHost;
import popcorn.plan.Plan;
import popcorn.plan.Rental;
import popcorn.plan.Site;

/** One operator's part of a plan: a domain, or the key servers. */
record Operator(
        Plan plan,
        String name,
        Site site,
        List<Machine> machines,
        List<MachineType> types,
        boolean spare,
        Supply supply) {
    private static final int SERVICE_PORT = 8443;
    private static final int ADMIN_PORT = 9464;

    /** For browsers. An object server leaves the usual one to a key server that shares its machine. */
    private static final int WEB_PORT = 443;

    private static final int SECOND_WEB_PORT = 9443;

    /** Where a certificate authority looks for its proof. */
    private static final int ACME_PORT = 80;

    /** A key server that shares a machine listens on the next ports up. */
    private static final int GUEST_OFFSET = 1;

    /** The plan's types name a Google machine and the local SSDs that are added to it. */
    private static final Pattern WITH_SSDS = Pattern.compile("(.*)\\+(\\d{1,2})lssd");

    // Shares of a machine's memory: for the JVM, and of that for all that it has outside the heap but replies.
    private static final double JAVA = 0.85;
    private static final double DIRECT = 0.15;

    /** As many as a price list may give a machine. */
    private static final int MOST_DISKS = 64;

    /** Beyond an object's length, for replies that wait. */
    private static final int DRAIN_MARGIN_SECONDS = 120;

    /** How an operator comes by its machines. */
    enum Supply {
        TERRAFORM,
        /** By hand, from the provider. */
        ORDER,
        /** It has them already. */
        HOSTS,
        /** They are a domain's. */
        GUEST;

        @JsonValue
        String key() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * The content of terraform.tfvars.json, which Ansible reads too. Its keys are flat.
     *
     * @param domains for the key server, those whose endpoint files it joins
     */
    record Values(
            int formatVersion,
            String id,
            String name,
            @JsonUnwrapped Location location,
            @JsonUnwrapped Ports ports,
            @JsonUnwrapped Duties duties,
            @JsonUnwrapped Pins pins,
            @Nullable PageHost web,
            List<String> domains,
            long drainSeconds,
            Map<String, Sizes> machines) {}

    /** For guests, {@code hostDomain} is the domain whose machines they run on. */
    record Location(
            String provider,
            @Nullable String region,
            @Nullable String network,
            Supply supply,
            @Nullable String hostDomain) {}

    /**
     * What its servers listen on.
     *
     * @param guestPorts those that a guest needs open to viewers
     * @param webPorts those that the page needs open, for a guest too
     */
    record Ports(int servicePort, int adminPort, List<Integer> guestPorts, int webPort, List<Integer> webPorts) {}

    record Duties(String role, boolean spare, boolean relays, boolean mirror, boolean homomorphic, boolean keyed) {}

    /** What its endpoint file has viewers pin. */
    record Pins(int collusionTolerance, @Nullable Integer minAnonymity, boolean peers) {}

    /**
     * @param host the machine that a guest runs on
     * @param disks how many the plan adds up, if it says
     * @param stripesFreeSpace whether the bundle has a layout for it, which leaves part of each disk for the slices
     * @param usedBytes how much of its storage the plan fills
     */
    record Sizes(
            String type,
            String model,
            @Nullable String host,
            String instanceType,
            String arch,
            int addedSsds,
            @Nullable Integer disks,
            boolean stripesFreeSpace,
            long storageBytes,
            long usedBytes,
            long memoryBytes,
            long heapBytes,
            long directMemoryBytes,
            long replyMemoryBytes,
            long queryMemoryBytes,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Long portBps) {}

    /** {@code hasTerraform} says which providers have a root. */
    static List<Operator> allIn(Plan plan, Predicate<String> hasTerraform) {
        Function<Site, Supply> supply = site -> !site.listed()
                ? Supply.HOSTS
                : Site.NAME.matcher(site.provider()).matches() && hasTerraform.test(site.provider())
                        ? Supply.TERRAFORM
                        : Supply.ORDER;
        var operators = new ArrayList<Operator>();
        for (Domain domain : plan.domains()) {
            if (!domain.fileServers().isEmpty()
                    || domain.firstUnservedSlice(plan.lanes()).isPresent()
                    || domain.name().equalsIgnoreCase(Routes.KEY_OPERATOR)) {
                throw new BadInputException(
                        "domain %s of this plan cannot be deployed. Make the plan again, without --method paper."
                                .formatted(domain.name()));
            }
            operators.add(new Operator(
                    plan,
                    domain.name(),
                    domain.site(),
                    domain.machines(),
                    domain.machineTypes(),
                    domain.standby() != null,
                    supply.apply(domain.site())));
        }
        switch (plan.library().access()) {
            case Access.Public open -> {}
            case Access.Keyed keyed ->
                operators.add(new Operator(
                        plan,
                        Routes.KEY_OPERATOR,
                        plan.keyserver().site(),
                        plan.keyserver().machines(),
                        plan.keyserver().machineTypes(),
                        false,
                        plan.keyHosts().isPresent()
                                ? Supply.GUEST
                                : supply.apply(plan.keyserver().site())));
        }
        operators.forEach(Operator::check);
        return operators;
    }

    /** What goes into a bundle is read as Terraform, Jinja and Markdown, so it may hold nothing that means something there. */
    private void check() {
        if (!site.listed() && !site.provider().equals("hosts")) {
            throw new BadInputException(
                    "%s is on '%s', where there is nothing to deploy to. Plan with a provider, or with hosts; 'popcorn up' runs a plan on this computer."
                            .formatted(name, site.provider()));
        }
        boolean plain = (site.region() != null || !site.listed())
                && Stream.of(site.provider(), site.region(), site.network())
                        .filter(Objects::nonNull)
                        .allMatch(Site.NAME.asMatchPredicate())
                && site.commitment().matches("on-demand|monthly|mixed|[13]y")
                && Stream.ofNullable(site.orderNotes().store())
                        .allMatch(store -> OrderNotes.Store.ENDPOINT
                                        .matcher(store.endpoint())
                                        .matches()
                                && Site.NAME.matcher(store.region()).matches())
                && types.stream()
                        .flatMap(type -> Stream.ofNullable(type.terms().disks()))
                        .allMatch(disks -> disks.count() >= 1 && disks.count() <= MOST_DISKS)
                && !machines.isEmpty()
                && site.hosts().stream().allMatch(Site.HOST.asMatchPredicate())
                && types.stream()
                        .allMatch(type -> MachineType.NAME.matcher(type.name()).matches()
                                && MachineType.NAME
                                        .matcher(type.terms().model())
                                        .matches()
                                && (type.arch() == null || type.arch().matches("amd64|arm64")));
        if (!plain) {
            throw new BadInputException(
                    "the region, store, hosts or machines of %s are not as the planner writes them. Make the plan again."
                            .formatted(name));
        }
        if (supply == Supply.HOSTS && site.hosts().size() < machines.size()) {
            throw new BadInputException(
                    "%s needs %s and lists %d. List more under its 'hosts', or do as the plan's warnings say, and plan again."
                            .formatted(
                                    name,
                                    Formats.count(machines.size(), "host"),
                                    site.hosts().size()));
        }
        types.stream()
                .filter(type -> supply == Supply.TERRAFORM && type.arch() == null)
                .findFirst()
                .ifPresent(type -> {
                    throw new BadInputException(
                            "no image can be chosen for %s. Give that machine an 'arch', and plan again."
                                    .formatted(type.name()));
                });
    }

    boolean keys() {
        return name.equals(Routes.KEY_OPERATOR);
    }

    /** Whether it can do without a bucket, and be sent each library over SSH. */
    boolean takesLibraryDirectly() {
        return !keys() && supply != Supply.TERRAFORM && machines.size() == 1;
    }

    List<String> hosts() {
        return supply == Supply.HOSTS ? site.hosts().subList(0, machines.size()) : List.of();
    }

    MachineType typeOf(Machine machine) {
        return MachineType.named(machine.type(), types);
    }

    /** A key server holds no slices, so its provider's default layout suits it. */
    Optional<DiskLayouts.File> layoutOf(MachineType type) {
        return supply == Supply.ORDER && !keys() ? DiskLayouts.of(type.terms()) : Optional.empty();
    }

    Values values(String planId) {
        return new Values(
                1,
                planId,
                name,
                new Location(
                        site.provider(),
                        site.region(),
                        site.network(),
                        supply,
                        keys() ? plan.keyHosts().map(Domain::name).orElse(null) : null),
                ports(),
                duties(),
                new Pins(
                        plan.scheme().collusionTolerance(),
                        plan.library().minAnonymity(),
                        plan.peering().isPresent()),
                plan.web(),
                keys() ? domainNames() : List.of(),
                DRAIN_MARGIN_SECONDS
                        + (keys()
                                ? 0
                                : Math.round(plan.library().extent().objectSeconds()
                                        + plan.workload().startupDelaySeconds())),
                sizes());
    }

    private Map<String, Sizes> sizes() {
        var sizes = new LinkedHashMap<String, Sizes>();
        for (Machine machine : machines) {
            MachineType type = typeOf(machine);
            Matcher ssds = WITH_SSDS.matcher(type.name());
            boolean added = ssds.matches();
            Rental.Disks disks = type.terms().disks();
            long directBytes = (long) (DIRECT * type.memoryBytes()) + (keys() ? 0 : type.replyMemoryBytes());
            sizes.put(
                    machine.id(),
                    new Sizes(
                            type.name(),
                            type.terms().model(),
                            machine.host(),
                            added ? ssds.group(1) : type.name(),
                            Objects.requireNonNullElse(type.arch(), "amd64"),
                            added && !keys() ? Integer.parseInt(ssds.group(2)) : 0,
                            disks == null ? null : disks.count(),
                            layoutOf(type).isPresent(),
                            type.storageBytes(),
                            machine.load() == null ? 0 : (long) (machine.load().storage() * type.storageBytes()),
                            type.memoryBytes(),
                            (long) (JAVA * type.memoryBytes()) - directBytes,
                            directBytes,
                            type.replyMemoryBytes(),
                            type.queryMemoryBytes(),
                            type.egressBps() == null ? null : Math.round(type.egressBps())));
        }
        return sizes;
    }

    private List<String> domainNames() {
        return plan.domains().stream().map(Domain::name).toList();
    }

    private Ports ports() {
        boolean hasGuest =
                plan.keyHosts().filter(domain -> domain.name().equals(name)).isPresent();
        int webPort = hasGuest ? SECOND_WEB_PORT : WEB_PORT;
        int offset = supply == Supply.GUEST ? GUEST_OFFSET : 0;
        return new Ports(
                SERVICE_PORT + offset,
                ADMIN_PORT + offset,
                hasGuest ? List.of(SERVICE_PORT + GUEST_OFFSET) : List.of(),
                webPort,
                plan.web() == null
                        ? List.of()
                        : Stream.of(ACME_PORT, WEB_PORT, webPort).distinct().toList());
    }

    private Duties duties() {
        DomainRole.Needs needs = keys()
                ? new DomainRole.Needs(false, false)
                : plan.delivery().roleOf(domainNames().indexOf(name)).needs();
        return new Duties(
                keys() ? "keys" : "objects",
                spare,
                needs.maskers(),
                needs.receiptKey(),
                plan.scheme().pirKind() == PirKind.HOMOMORPHIC,
                !plan.keyserver().machines().isEmpty());
    }

    /** The inventory of machines that the operator has already. */
    Map<String, Object> inventory() {
        var hosts = new LinkedHashMap<String, Object>();
        machines.forEach(machine -> hosts.put(machine.id(), Map.of("ansible_host", hosts().get(hosts.size()))));
        return Map.of("popcorn", Map.of("hosts", hosts));
    }

    /** A form for the addresses of machines that are ordered. */
    String addressForm() {
        return machines.stream()
                .map(machine -> "\"%s\": \"\"  # %s\n".formatted(machine.id(), machine.type()))
                .collect(Collectors.joining(
                        "",
                        "# Each machine's public IPv4 address or host name. Exporting again leaves this file alone.\n",
                        ""));
    }
}
