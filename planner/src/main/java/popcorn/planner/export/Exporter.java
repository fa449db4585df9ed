package popcorn.planner.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import popcorn.base.BadInputException;
import popcorn.base.io.InputFiles;
import popcorn.base.io.Json;
import popcorn.base.io.OutputFiles;
import popcorn.base.io.Staged;
import popcorn.base.io.TitleFolder;
import popcorn.base.text.Table;
import popcorn.base.units.Formats;
import popcorn.core.crypto.Sha256;
import popcorn.core.protocol.Routes;
import popcorn.plan.Plan;

/** Writes a bundle for each operator. Whatever else is in a bundle is the operator's, and is left alone. */
public final class Exporter {
    private static final String VALUES = "terraform.tfvars.json";

    private static final String DEPLOY = "deploy";

    /** With one domain, one party may run it and the key server. */
    private static final String DEPLOY_BOTH = "deploy-both";

    /** Written once, and never again. */
    private static final Set<String> SETTINGS =
            Set.of("settings.yml", "settings.auto.tfvars", "addresses.yml", ".gitignore");

    private final Path templates;
    private final List<Operator> operators;
    private final String planId;
    private final Plan plan;

    /** {@code templates} holds the folders infra and ansible. */
    public Exporter(Plan plan, Path templates) {
        this.templates = templates;
        this.plan = plan;
        operators = Operator.allIn(
                plan,
                provider -> Files.exists(
                        templates.resolve("infra").resolve(provider).resolve("provider.tf")));
        planId = Sha256.hex(Json.write(plan).getBytes(UTF_8)).substring(0, 12);
        var owners = new HashMap<String, String>();
        for (Operator domain :
                operators.stream().filter(operator -> !operator.keys()).toList()) {
            for (String host : domain.hosts()) {
                String other = owners.put(host.toLowerCase(Locale.ROOT), domain.name());
                if (other != null) {
                    throw new BadInputException(
                            "host %s is in both %s and %s, and would learn what viewers watch. Plan again."
                                    .formatted(host, other, domain.name()));
                }
            }
        }
        operators.stream()
                .filter(Operator::keys)
                .flatMap(keys -> keys.hosts().stream())
                .filter(host -> owners.containsKey(host.toLowerCase(Locale.ROOT)))
                .findFirst()
                .ifPresent(host -> {
                    throw new BadInputException(
                            "host %s is both a key server and an object server. Give each its own, or use the key server's share_with, and plan again."
                                    .formatted(host));
                });
    }

    /** Nothing is changed until every bundle is ready. Returns a summary. */
    public Table export(Path output, Optional<PageBundle> page, Consumer<String> warn) throws IOException {
        if (Files.exists(output) && !Files.isDirectory(output)) {
            throw new BadInputException("%s is a file. Name a folder.".formatted(output));
        }
        for (Operator operator : operators) {
            requireReplaceable(output.resolve(operator.name()), operator.values(planId));
        }
        Path pageFolder = output.resolve(PageBundle.FOLDER);
        if (page.isPresent()
                && (isOperator(PageBundle.FOLDER)
                        || (Files.exists(pageFolder) && !Files.exists(pageFolder.resolve(PageBundle.MARK))))) {
            throw new BadInputException(
                    "the page's bundle goes in %s, which is a domain's or something else. Rename that."
                            .formatted(pageFolder));
        }
        Table table = Table.of("bundle", "where", "machines", "on demand, an hour", "billed a month");
        try (Staged staged = Staged.folder(Files.exists(output) ? output.resolve("bundles") : output)) {
            for (Operator operator : operators) {
                OutputFiles.writing(output, () -> write(operator, staged.path().resolve(operator.name())));
            }
            for (Operator operator : operators) {
                Path bundle = Files.createDirectories(output).resolve(operator.name());
                merge(staged.path().resolve(operator.name()), bundle);
                var bill = new BundleBill(operator);
                table.add(
                        bundle.toString(),
                        operator.site().place(),
                        operator.supply() == Operator.Supply.GUEST
                                ? "0"
                                : Formats.count(operator.machines().size()),
                        BundleBill.money(bill.machinesUsdPerHour()),
                        BundleBill.money(bill.usdPerMonth()));
            }
            if (page.isPresent()) {
                page.get().write(staged.path().resolve(PageBundle.FOLDER));
                Staged.deleteTree(pageFolder);
                Files.move(staged.path().resolve(PageBundle.FOLDER), pageFolder);
                table.add(pageFolder.toString(), page.get().address().getHost(), "0", "-", "-");
            }
        }
        if (plan.domains().size() == 1 && isOperator(Routes.KEY_OPERATOR) && !isOperator(DEPLOY)) {
            Files.copy(
                    templates.resolve("ansible").resolve(DEPLOY_BOTH),
                    output.resolve(DEPLOY),
                    StandardCopyOption.REPLACE_EXISTING);
        }
        warnings(output).forEach(warn);
        return table;
    }

    private boolean isOperator(String name) {
        return operators.stream().anyMatch(operator -> operator.name().equalsIgnoreCase(name));
    }

    private List<String> warnings(Path output) throws IOException {
        var warnings = new ArrayList<String>();
        operators.stream()
                .filter(operator -> operator.site().listed() && !operator.keys())
                .collect(Collectors.groupingBy(
                        operator -> operator.site().provider(),
                        TreeMap::new,
                        Collectors.mapping(Operator::name, Collectors.toList())))
                .forEach((provider, names) -> {
                    if (names.size() > 1) {
                        warnings.add("domains %s share the provider %s, which could then learn what viewers watch."
                                .formatted(String.join(" and ", names), provider));
                    }
                });
        try (Stream<Path> entries = Files.list(output)) {
            entries.filter(entry -> Files.exists(entry.resolve(VALUES))
                            && operators.stream().noneMatch(operator -> entry.endsWith(operator.name())))
                    .sorted()
                    .forEach(entry ->
                            warnings.add("%s is not in this plan. It is kept, so that its machines can be destroyed."
                                    .formatted(entry)));
        }
        return warnings;
    }

    /** State that was made in one cloud or region would be orphaned in another, and its machines billed for ever. */
    private static void requireReplaceable(Path bundle, Operator.Values values) throws IOException {
        if (!Files.exists(bundle.resolve(VALUES))) {
            if (Files.exists(bundle)
                    && !(Files.isDirectory(bundle)
                            && requireNonNull(bundle.toFile().list()).length == 0)) {
                throw new BadInputException(
                        "%s exists and is not a bundle. Export to another folder.".formatted(bundle));
            }
            return;
        }
        JsonNode before = new ObjectMapper()
                .readTree(InputFiles.read(bundle.resolve(VALUES), Json.MAX_BYTES))
                .path("plan");
        if (!before.path("provider").asText().equals(values.location().provider())
                || !Objects.equals(
                        before.path("region").textValue(), values.location().region())
                || !Objects.equals(
                        before.path("host_domain").textValue(),
                        values.location().hostDomain())) {
            throw new BadInputException(
                    "%s was exported for another provider or region, or another share_with. Destroy its machines and remove it, or export to another folder."
                            .formatted(bundle));
        }
    }

    private void write(Operator operator, Path bundle) throws IOException {
        Files.createDirectory(bundle, OutputFiles.ownerOnly(bundle, "rwx------"));
        copyTree(templates.resolve("ansible"), bundle.resolve("ansible"));
        Files.delete(bundle.resolve("ansible").resolve(DEPLOY_BOTH));
        for (String name : List.of("ansible.cfg", "settings.yml", DEPLOY)) {
            Files.move(bundle.resolve("ansible").resolve(name), bundle.resolve(name));
        }
        switch (operator.supply()) {
            case TERRAFORM -> copyTerraform(operator.site().provider(), bundle);
            case ORDER -> Files.writeString(bundle.resolve("addresses.yml"), operator.addressForm());
            case HOSTS -> Files.writeString(bundle.resolve("inventory.json"), Json.write(operator.inventory()));
            case GUEST -> {}
        }
        for (DiskLayouts.File layout : new OrderList(operator).layouts()) {
            Path file = bundle.resolve(layout.path());
            Files.createDirectories(file.getParent());
            Files.writeString(file, layout.text());
        }
        var store = new StoreFiles(operator);
        for (Map.Entry<String, String> file : store.files().entrySet()) {
            Files.writeString(bundle.resolve(file.getKey()), file.getValue());
        }
        Path settings = bundle.resolve("settings.yml");
        Files.writeString(settings, store.filledIn(Files.readString(settings)));
        Operator.Values values = operator.values(planId);
        var handbook = new Handbook(operator, values);
        Files.writeString(bundle.resolve(VALUES), Json.write(Map.of("plan", values)));
        Files.writeString(bundle.resolve("README.md"), handbook.readme());
        Files.writeString(bundle.resolve("dashboard.json"), new Dashboard(operator).json());
        Files.writeString(bundle.resolve("bill.txt"), handbook.bill());
        Files.writeString(bundle.resolve(".gitignore"), "secrets/\nrelease/\nsettings.yml\n.terraform/\n*.tfstate*\n");
    }

    private void copyTerraform(String provider, Path bundle) throws IOException {
        copyTree(templates.resolve("infra").resolve(provider), bundle);
        for (String name : List.of("main.tf", "variables.tf")) {
            Files.copy(templates.resolve("infra").resolve(name), bundle.resolve(name));
        }
        // The root and its module need the same provider, and take the same variables.
        Path module = bundle.resolve("modules/site");
        Files.copy(module.resolve("versions.tf"), bundle.resolve("versions.tf"));
        Files.copy(bundle.resolve("variables.tf"), module.resolve("variables.tf"));
    }

    private static void copyTree(Path from, Path to) throws IOException {
        for (Map.Entry<String, Path> file :
                TitleFolder.list(from).requireReadable().files().entrySet()) {
            Path target = to.resolve(file.getKey());
            Files.createDirectories(target.getParent());
            Files.copy(file.getValue(), target);
        }
    }

    private static void merge(Path fresh, Path bundle) throws IOException {
        if (!Files.exists(bundle.resolve(VALUES))) {
            Files.move(fresh, bundle, StandardCopyOption.REPLACE_EXISTING);
            return;
        }
        for (String name : requireNonNull(fresh.toFile().list())) {
            Path target = bundle.resolve(name);
            if (Files.isDirectory(target)) {
                Staged.deleteTree(target);
            }
            if (!SETTINGS.contains(name) || !Files.exists(target)) {
                Files.move(fresh.resolve(name), target, StandardCopyOption.ATOMIC_MOVE);
            }
        }
    }
}
