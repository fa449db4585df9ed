package popcorn.planner.export;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import popcorn.core.BadInputException;
import popcorn.core.protocol.Routes;
import popcorn.core.scheme.Access;
import popcorn.core.scheme.DomainRole;
import popcorn.core.units.Formats;
import popcorn.plan.Domain;
import popcorn.plan.Machine;
import popcorn.plan.MachineType;
import popcorn.plan.Plan;
import popcorn.plan.Site;

/** One operator's part of a plan: a domain, or the key servers. */
record Operator(Plan plan, String name, Site site, List<Machine> machines, List<MachineType> types, boolean spare) {
    private static final int SERVICE_PORT = 8443;
    private static final int ADMIN_PORT = 9464;

    /** The plan's types name a Google machine and the local SSDs that are added to it. */
    private static final Pattern WITH_SSDS = Pattern.compile("(.*)\\+(\\d{1,2})lssd");

    // Shares of a machine's memory. Replies take half of it, within the heap; the rest is for the system.
    private static final double HEAP = 0.7;
    private static final double DIRECT = 0.15;

    /** Beyond an object's length, for replies that wait. */
    private static final int DRAIN_MARGIN_SECONDS = 120;

    /** The content of terraform.tfvars.json, which Ansible reads too. */
    record Values(
            int formatVersion,
            String id,
            String name,
            String role,
            String provider,
            @Nullable String region,
            int servicePort,
            int adminPort,
            long drainSeconds,
            boolean spare,
            boolean relays,
            boolean mirror,
            int collusionTolerance,
            @Nullable Integer minAnonymity,
            Map<String, Sizes> machines) {}

    record Sizes(
            String type,
            String instanceType,
            String arch,
            int addedSsds,
            long storageBytes,
            long memoryBytes,
            long heapBytes,
            long directMemoryBytes,
            long replyMemoryBytes) {}

    static List<Operator> allIn(Plan plan) {
        var operators = new ArrayList<Operator>();
        for (Domain domain : plan.domains()) {
            if (!domain.fileServers().isEmpty()
                    || domain.firstUnservedSlice(plan.lanes()).isPresent()
                    || domain.name().equalsIgnoreCase(Routes.KEY_AUDIENCE)) {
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
                    domain.standby() != null));
        }
        switch (plan.library().access()) {
            case Access.Public open -> {}
            case Access.Keyed keyed ->
                operators.add(new Operator(
                        plan,
                        Routes.KEY_AUDIENCE,
                        plan.keyserver().site(),
                        plan.keyserver().machines(),
                        plan.keyserver().machineTypes(),
                        false));
        }
        operators.forEach(Operator::check);
        return operators;
    }

    /** What goes into a bundle is read as Terraform, Jinja and Markdown, so it may hold nothing that means something there. */
    private void check() {
        if (!List.of("aws", "gcp", "hosts").contains(site.provider())) {
            throw new BadInputException(
                    "%s is on '%s', where there is nothing to deploy to. Plan with provider aws, gcp or hosts; 'popcorn up' runs a plan on this computer."
                            .formatted(name, site.provider()));
        }
        boolean plain = (site.region() == null ? !cloud() : site.region().matches("[a-z0-9-]{1,40}"))
                && site.commitment().matches("on-demand|[13]y")
                && !machines.isEmpty()
                && site.hosts().stream().allMatch(Site.HOST.asMatchPredicate())
                && types.stream()
                        .allMatch(type -> MachineType.NAME.matcher(type.name()).matches()
                                && (type.arch() == null || type.arch().matches("amd64|arm64")));
        if (!plain) {
            throw new BadInputException(
                    "the region, hosts or machines of %s are not as the planner writes them. Make the plan again."
                            .formatted(name));
        }
        if (!cloud() && site.hosts().size() < machines.size()) {
            throw new BadInputException("%s needs %s and lists %d. List more under its 'hosts', and plan again."
                    .formatted(
                            name,
                            Formats.count(machines.size(), "host"),
                            site.hosts().size()));
        }
        types.stream()
                .filter(type -> cloud() && type.arch() == null)
                .findFirst()
                .ifPresent(type -> {
                    throw new BadInputException(
                            "no image can be chosen for %s. Give that machine an 'arch', and plan again."
                                    .formatted(type.name()));
                });
    }

    boolean cloud() {
        return !site.provider().equals("hosts");
    }

    boolean keys() {
        return name.equals(Routes.KEY_AUDIENCE);
    }

    List<String> hosts() {
        return cloud() ? List.of() : site.hosts().subList(0, machines.size());
    }

    MachineType typeOf(Machine machine) {
        return MachineType.named(machine.type(), types);
    }

    Values values(String planId) {
        var sizes = new LinkedHashMap<String, Sizes>();
        for (Machine machine : machines) {
            MachineType type = typeOf(machine);
            Matcher ssds = WITH_SSDS.matcher(type.name());
            boolean added = ssds.matches();
            sizes.put(
                    machine.id(),
                    new Sizes(
                            type.name(),
                            added ? ssds.group(1) : type.name(),
                            Objects.requireNonNullElse(type.arch(), "amd64"),
                            added && !keys() ? Integer.parseInt(ssds.group(2)) : 0,
                            type.storageBytes(),
                            type.memoryBytes(),
                            (long) (HEAP * type.memoryBytes()),
                            (long) (DIRECT * type.memoryBytes()),
                            type.replyMemoryBytes()));
        }
        DomainRole.Needs needs = keys()
                ? new DomainRole.Needs(false, false)
                : plan.delivery()
                        .roleOf(plan.domains().stream()
                                .map(Domain::name)
                                .toList()
                                .indexOf(name))
                        .needs();
        return new Values(
                1,
                planId,
                name,
                keys() ? "keys" : "objects",
                site.provider(),
                site.region(),
                SERVICE_PORT,
                ADMIN_PORT,
                DRAIN_MARGIN_SECONDS
                        + (keys()
                                ? 0
                                : Math.round(plan.library().objectSeconds()
                                        + plan.workload().startupDelaySeconds())),
                spare,
                needs.peers(),
                needs.receiptKey(),
                plan.scheme().collusionTolerance(),
                plan.library().minAnonymity(),
                sizes);
    }

    /** The inventory of machines that the operator has already. */
    Map<String, Object> inventory() {
        var hosts = new LinkedHashMap<String, Object>();
        machines.forEach(machine -> hosts.put(machine.id(), Map.of("ansible_host", hosts().get(hosts.size()))));
        return Map.of("popcorn", Map.of("hosts", hosts));
    }
}
